#include <glib/gstdio.h>

#include "cli/actions.h"
#include "cli/command.h"
#include "cli/trainees.h"
#include "io/json.h"
#include "io/proof_inputs.h"
#include "jobs/play_job.h"
#include "losing/solver/network.h"
#include "losing/training/fit.h"
#include "losing/training/solves.h"
#include "rules/losing/rules.h"

#define REPORT_PERIOD (10 * SECOND)

enum { USUAL_GENERATIONS = 6, GENERATIONS_KEPT = 4 };

static char *out_flag;
static char *network_flag;
static char *positions_flag;
static char *epochs_flag;
static char *generations_flag;
static char *width_flag;
static char *tables_flag;
static char *cluster_flag;

typedef struct Training {
    const Flags *flags;
    const Rules *rules;
    const Trainee *trainee;
    const SelfPlayMethod *method;
    uint64_t usual_nodes;
    const Stop *stop;
    char **operands; // after the action's name
    int positions;
    int epochs;
    int generations;
    int width;          // or 0
    ProofInputs inputs; // for exact labels
    const char *file;   // the one that progress reports name
    Microseconds reported;
    Coordinator *coordinator; // or NULL
} Training;

static void report_positions(void *context, size_t positions) {
    Training *training = context;
    if (clock_now() - training->reported >= REPORT_PERIOD) {
        training->reported = clock_now();
        fprintf(stderr, "%s: %zu of %d positions\n", training->file, positions,
                training->positions);
    }
}

static bool check_not_stopped(const Training *training, bool is_saved, Error *error) {
    return !stop_is_due(training->stop) ||
           FAIL(error, "stopped, and %s",
                is_saved ? "the work so far is saved; the same command goes on with it"
                         : "no network was written; the same command begins the fit again");
}

static void *load(const Training *training, const char *path, Error *error) {
    return training->trainee->load(training->rules, path, error);
}

// Self-play, here or on the cluster. It frees the network, and fails at once if that is NULL.
static bool play(Training *training, void *network, const char *path, uint64_t seed, Error *error) {
    const Flags *flags = training->flags;
    training->file = path;
    Oracle oracle = proof_inputs_oracle(&training->inputs);
    SelfPlayRequest request = {training->method,
                               path,
                               network,
                               (size_t)training->positions,
                               flags->nodes ? flags->nodes : training->usual_nodes,
                               flags_threads_or_cores(flags),
                               seed,
                               training->stop,
                               report_positions,
                               training,
                               &oracle};
    bool is_done = network &&
                   (training->coordinator ? remote_play(training->coordinator, &request, error)
                                          : self_play(&request, error)) &&
                   check_not_stopped(training, true, error);
    training->trainee->free(network);
    return is_done;
}

// Only an intact network may be overwritten, or count as a finished generation.
static bool check_is_network_or_absent(const Training *training, const char *path, Error *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return true;
    }
    void *network = load(training, path, error);
    bool is_intact = network != NULL;
    training->trainee->free(network);
    return is_intact;
}

// It starts from the parent's weights, unless that path is NULL.
static bool fit(Training *training, char **data_paths, const char *parent_path,
                const char *network_path, Error *error) {
    const Trainee *trainee = training->trainee;
    void *parent = parent_path ? load(training, parent_path, error) : NULL;
    bool is_done = parent || !parent_path;
    TraineeFit request = {training->rules,
                          data_paths,
                          parent,
                          training->width,
                          network_path,
                          training->epochs,
                          flags_threads_or_cores(training->flags),
                          training->flags->seed,
                          training->stop};
    is_done = is_done && trainee->fit(&request, error) &&
              check_not_stopped(training, trainee->has_checkpoints, error);
    trainee->free(parent);
    return is_done;
}

static char *generation_path(int generation, const char *suffix) {
    return g_strdup_printf("%s/%d.%s", out_flag, generation, suffix);
}

// A generation plays with its parent's network, and trains on the last few generations' data.
static bool run_generation(Training *training, int generation, Error *error) {
    g_autofree char *network = generation_path(generation, "nnue");
    if (g_file_test(network, G_FILE_TEST_EXISTS)) {
        return check_is_network_or_absent(training, network, error);
    }
    g_autofree char *parent =
        generation > 1 ? generation_path(generation - 1, "nnue") : g_strdup(network_flag);
    g_autoptr(GPtrArray) data = g_ptr_array_new_with_free_func(g_free);
    for (int earlier = generation; earlier > max_int(0, generation - GENERATIONS_KEPT); earlier--) {
        g_ptr_array_add(data, generation_path(earlier, "data"));
    }
    g_ptr_array_add(data, NULL);
    return play(training,
                parent ? load(training, parent, error)
                       : training->trainee->untrained(training->rules, error),
                data->pdata[0], training->flags->seed + (uint64_t)generation, error) &&
           fit(training, (char **)data->pdata, parent, network, error);
}

static bool do_all(Training *training, Error *error) {
    if (g_mkdir_with_parents(out_flag, 0777) != 0) {
        return FAIL_SYSTEM(error, out_flag);
    }
    for (int generation = 1; generation <= training->generations; generation++) {
        if (!run_generation(training, generation, error)) {
            return false;
        }
    }
    return true;
}

static bool do_play(Training *training, Error *error) {
    return play(training, load(training, network_flag, error), out_flag, training->flags->seed,
                error);
}

static bool do_prove(Training *training, Error *error) {
    training->method = &LOSING_SOLVES;
    training->usual_nodes = USUAL_SOLVE_NODES;
    return play(training, solver_network_load(network_flag, error), out_flag, training->flags->seed,
                error);
}

static bool do_fit(Training *training, Error *error) {
    return check_is_network_or_absent(training, out_flag, error) &&
           fit(training, training->operands, network_flag, out_flag, error);
}

static bool do_export(Training *training, Error *error) {
    return check_is_network_or_absent(training, out_flag, error) &&
           fit_checkpoint_export(training->operands[0], out_flag, error);
}

enum { ALL, PLAY, PROVE, FIT, EXPORT };

static const Action ACTIONS[] = {
    [ALL] = {"all", "--out FOLDER", 0, 0, .writes = true},
    [PLAY] = {"play", "--out DATA", 0, 0, .writes = true},
    [PROVE] = {"prove", "--out DATA", 0, 0, .writes = true},
    [FIT] = {"fit", "DATA... --out NETWORK", 1, ANY_OPERANDS, .writes = true},
    [EXPORT] = {"export", "CHECKPOINT --out NETWORK", 1, 1, .writes = true},
    {NULL},
};

static bool (*const RUNNERS[])(Training *training, Error *error) = {
    [ALL] = do_all, [PLAY] = do_play, [PROVE] = do_prove, [FIT] = do_fit, [EXPORT] = do_export};

static bool check_usage(const Training *training, int action, Error *error) {
    const Flags *flags = training->flags;
    const char *losing_only = cluster_flag                          ? "--cluster"
                              : width_flag                          ? "--width"
                              : tables_flag                         ? "--tables"
                              : action == EXPORT || action == PROVE ? ACTIONS[action].name
                                                                    : NULL;
    if (training->trainee != &LOSING_TRAINEE && losing_only) {
        return FAIL(error, "%s: it is for Losing Chess only", losing_only);
    }
    if (flags_have_position(flags)) {
        return FAIL(error, "train takes no position; its games have openings of their own");
    }
    if (flags->nodes > MAX_SELF_PLAY_NODES) {
        return FAIL(error, "--nodes: self-play takes at most %d a move", MAX_SELF_PLAY_NODES);
    }
    return !cluster_flag || action == ALL || action == PLAY ||
           FAIL(error, "--cluster: it goes with all or play");
}

static bool read_numbers(Training *training, int action, Error *error) {
    return flag_number("positions", positions_flag, action == ALL ? LEAST_FIT_SAMPLES : 1,
                       INT32_MAX, &training->positions, error) &&
           flag_number("epochs", epochs_flag, 1, MAX_COUNTER, &training->epochs, error) &&
           flag_number("generations", generations_flag, 1, MAX_COUNTER, &training->generations,
                       error) &&
           flag_number("width", width_flag, SLAB_NEURONS, MAX_SLABS * SLAB_NEURONS,
                       &training->width, error) &&
           (training->width % SLAB_NEURONS == 0 ||
            FAIL(error, "--width: it must be a multiple of %d", SLAB_NEURONS));
}

// Only the built-in proofs are used, so that the games do not depend on what the user has solved.
static bool open_inputs(Training *training, int action, Error *error) {
    bool plays_here = (action == ALL || action == PLAY || action == PROVE) && !cluster_flag;
    return training->trainee != &LOSING_TRAINEE || !plays_here ||
           (proof_inputs_open(&training->inputs, tables_flag, NULL, error) &&
            proof_inputs_open_store(&training->inputs, NULL, true, error));
}

static void print_answer(const Training *training, int action) {
    g_autofree char *written =
        action == ALL ? generation_path(training->generations, "nnue") : g_strdup(out_flag);
    if (training->flags->json) {
        json_t *answer = json_pack("{so}", "file", json_text(written));
        coordinator_add_json(training->coordinator, answer);
        json_print(answer);
    } else {
        printf("Wrote %s\n", written);
    }
}

static ExitStatus run(const Flags *flags, Error *error) {
    const Rules *rules = flags->rules ? flags->rules : &LOSING_RULES;
    const Trainee *trainee = trainee_of(rules);
    Training training = {flags,
                         rules,
                         trainee,
                         trainee->method,
                         trainee->usual_nodes,
                         .positions = trainee->usual_positions,
                         .epochs = trainee->usual_epochs,
                         .generations = USUAL_GENERATIONS,
                         .reported = clock_now()};
    int action = actions_choose("train", ACTIONS, flags->operands, out_flag != NULL, error);
    if (action == NO_ACTION || !check_usage(&training, action, error) ||
        !read_numbers(&training, action, error) ||
        !coordinator_open(cluster_flag, &training.coordinator, error)) {
        return EXIT_BAD_USAGE;
    }
    training.operands = flags->operands + 1;
    training.stop = flags_stop(flags);
    bool is_done = open_inputs(&training, action, error) && RUNNERS[action](&training, error);
    if (is_done) {
        print_answer(&training, action);
    }
    proof_inputs_close(&training.inputs);
    coordinator_close(training.coordinator);
    return exit_status_of(is_done);
}

const Command TRAIN_COMMAND = {
    .name = "train",
    .operands = "all|play|prove|fit|export [FILE...]",
    .summary = "Train a network on the engine's games or the solver's searches",
    .example = "tremolo train all --out training",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("out", &out_flag, "The folder, data or network to write", "PATH"),
            TEXT_FLAG("network", &network_flag, "The network to play with, and to go on from",
                      "FILE"),
            TEXT_FLAG("positions", &positions_flag,
                      "Positions to play for (2000000; in a series game, 50000)", "N"),
            TEXT_FLAG("epochs", &epochs_flag, "Passes over the data (2; in a series game, 8)", "N"),
            TEXT_FLAG("generations", &generations_flag, "Rounds of play and fit (6)", "N"),
            TEXT_FLAG("width", &width_flag, "The first layer's neurons (the parent's, or 512)",
                      "N"),
            TEXT_FLAG("tables", &tables_flag, "The endgame tables for exact labels, or none",
                      "DIR|none"),
            TEXT_FLAG("cluster", &cluster_flag, "Play on the workers of this job server",
                      "HOST:PORT"),
            {NULL},
        },
    .idle_flags = POSITION_FLAGS " ten-series no-ten-series hash",
    .run = run,
};
