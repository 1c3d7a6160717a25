#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/solve_series.h"
#include "core/rules.h"
#include "engine/capabilities.h"
#include "io/checkpoints.h"
#include "io/diagnostics.h"
#include "io/interrupt.h"
#include "io/json.h"
#include "io/proof_inputs.h"
#include "io/solver_json.h"
#include "jobs/solve_job.h"
#include "losing/proof/file.h"
#include "terminal/solver_view.h"

#define LONGEST_QUIET (30 * SECOND)

static char *tables_flag;
static char *store_flag;
static char **known_flag;
static char *proof_flag;
static char *checkpoint_flag;
static char *cluster_flag;
static char *within_flag;
static gboolean shorten_flag;
static gboolean force_flag;

typedef struct SolveRun {
    const Flags *flags;
    const History *history;
    const ProofInputs *inputs;
    Coordinator *coordinator;   // or NULL
    Microseconds next_progress; // since the start
    Solver *solver;
    Checkpoints checkpoints;
    bool is_stored;               // the proof
    const SolverReport *recalled; // the answer if time ends before the stored proof is copied
} SolveRun;

static void between_rounds(void *context, const SolverReport *report) {
    SolveRun *run = context;
    Microseconds elapsed = clock_now() - run->flags->started;
    if (elapsed >= run->next_progress) {
        print_solver_progress(&run->history->position, report, elapsed);
        run->next_progress = elapsed + min_int64(max_int64(elapsed / 2, SECOND), LONGEST_QUIET);
    }
    checkpoints_tick(&run->checkpoints, run->solver);
}

// Runs before the search too, so that a bad path does not show only after hours.
static bool check_proof_path(const History *history, Error *error) {
    if (!proof_flag) {
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(proof_flag);
    ProofClaim claim = claim_of(history);
    return (access(folder, W_OK) == 0 || FAIL_SYSTEM(error, proof_flag)) &&
           proof_output_check(proof_flag, force_flag, &claim, 1, error);
}

// The path is checked again, as much may have happened to it during the search.
static bool write_proof_file(const SolveRun *run, const Proof *proof, Error *error) {
    if (!proof_flag) {
        return true;
    }
    if (!check_proof_path(run->history, error)) {
        return false;
    }
    // The file may hold what an earlier --shorten took long to find.
    if (!force_flag && proof_file_is_shorter(proof_flag, proof, run->inputs->tablebase)) {
        fprintf(stderr, "The file of --proof holds a shorter win, which is kept.\n");
        return true;
    }
    return proof_save(proof_flag, proof, error);
}

// Each place gets the proof even if the other fails. The user's own store was not asked for, so a
// failure there is only a warning.
static bool save_proof(SolveRun *run, Error *error) {
    const Proof *proof = solver_proof(run->solver);
    if (!proof) {
        return true;
    }
    Error unstored;
    run->is_stored = run->inputs->store && store_keep(run->inputs->store, proof, &unstored);
    bool has_failed = run->inputs->store && !run->is_stored;
    if (has_failed && !store_flag) {
        print_warning("cannot store the proof: %s", unstored.message);
    }
    return write_proof_file(run, proof, error) &&
           (!has_failed || !store_flag || FAIL(error, "--store: %s", unstored.message));
}

// The first proof is saved at once, as shortening may go on for long.
static bool shorten(SolveRun *run, const Stop *stop, uint64_t nodes, Error *error) {
    int plies = solver_report(run->solver)->plies;
    return solver_shorten(run->solver, stop, nodes, error) &&
           (solver_report(run->solver)->plies == plies || save_proof(run, error));
}

static bool search(SolveRun *run, const Stop *stop, Error *error) {
    uint64_t nodes = run->flags->nodes;
    uint64_t first_node = solver_report(run->solver)->nodes;
    if (!solver_solve(run->solver, stop, nodes, error) || !save_proof(run, error)) {
        return false;
    }
    uint64_t spent = solver_report(run->solver)->nodes - first_node;
    bool shortens = shorten_flag && (!nodes || spent < nodes);
    return !shortens || shorten(run, stop, nodes ? nodes - spent : 0, error);
}

static const Stop *arm_stop(const SolveRun *run) {
    Flags timed = *run->flags;
    // Part of the time is kept back for writing files.
    bool writes = proof_flag || checkpoints_will_save(&run->checkpoints, timed.time);
    timed.time -= writes ? min_int64(timed.time / 10, 2 * SECOND) : 0;
    const Stop *stop = flags_stop(&timed);
    // A dropped ssh connection without a terminal sends no SIGHUP, but breaks the pipe for the next
    // line of progress.
    broken_pipe_stops();
    return stop;
}

// A search that failed for its job server, its memory or its proof file is still worth saving.
static SearchEnd end_of(const SolveRun *run, const Stop *stop, bool has_failed) {
    bool has_proof = solver_proof(run->solver) != NULL;
    if (has_failed) {
        bool has_work = has_proof || (run->coordinator && coordinator_jobs(run->coordinator) > 0);
        return has_work ? SEARCH_INTERRUPTED : SEARCH_ENDED;
    }
    bool has_more_to_do = !has_proof || (shorten_flag && stop_is_due(stop));
    if (has_more_to_do) {
        return stop->requested ? SEARCH_INTERRUPTED : SEARCH_ENDED;
    }
    return proof_flag || run->is_stored ? SEARCH_SUPERSEDED : SEARCH_ENDED;
}

static bool print_answer(const SolveRun *run, const SolverReport *report, Error *error) {
    if (run->flags->json) {
        json_t *answer = solver_json(report);
        coordinator_add_json(run->coordinator, answer);
        json_print(answer);
        return true;
    }
    return print_solver_answer(&run->history->position, report, clock_now() - run->flags->started,
                               error);
}

// A verdict is given even where a file cannot be written.
static bool search_and_answer(SolveRun *run, Error *error) {
    const Stop *stop = arm_stop(run);
    bool is_searched = search(run, stop, error);
    Error unsaved;
    bool is_saved = checkpoints_finish(&run->checkpoints, run->solver,
                                       end_of(run, stop, !is_searched), &unsaved);
    if (!is_saved) {
        print_error("%s", unsaved.message);
    }
    bool has_answer = is_searched || solver_proof(run->solver);
    const SolverReport *report =
        run->recalled && !solver_proof(run->solver) ? run->recalled : solver_report(run->solver);
    return has_answer && print_answer(run, report, error) && is_searched && is_saved;
}

static bool solve(const Flags *flags, const History *history, ProofInputs *inputs,
                  Coordinator *coordinator, Error *error) {
    SolveRun run = {flags,  history,
                    inputs, coordinator,
                    SECOND, .checkpoints = {checkpoint_flag, flags->nodes != 0, flags->started}};
    Oracle oracle = proof_inputs_oracle(inputs);
    OracleAnswer stored;
    bool is_asked = store_recall(inputs->store, &oracle, history, &stored, error);
    inputs->stored = oracle.stored;
    if (!is_asked) {
        return false;
    }
    SolverReport recalled;
    if (stored.verdict != VERDICT_UNKNOWN && !proof_flag) {
        solver_report_recalled(&recalled, &oracle, &history->position, &stored);
        run.recalled = &recalled;
    }
    if (run.recalled && !shorten_flag) {
        return print_answer(&run, run.recalled, error);
    }
    g_autofree ExternalSearch *external = coordinator ? remote_solve_new(coordinator, error) : NULL;
    if (coordinator && !external) {
        return false;
    }
    SolverSetup setup = {.history = history,
                         .oracle = oracle,
                         .threads = flags_search_threads(flags),
                         .hash_mb = flags_hash_mb(flags, USUAL_SOLVER_HASH_MB),
                         .report = between_rounds,
                         .context = &run,
                         .external = external};
    run.solver = checkpoints_open(&run.checkpoints, setup, error);
    bool is_done = run.solver && search_and_answer(&run, error);
    solver_free(run.solver);
    checkpoints_close(&run.checkpoints);
    return is_done;
}

// A series game has no proof files, checkpoints or cluster. It reads no tables and no store, so
// those flags do no harm.
static ExitStatus run_series(const Flags *flags, const Position *start, Error *error) {
    const char *unusable = known_flag                                                ? "known"
                           : proof_flag                                              ? "proof"
                           : cluster_flag                                            ? "cluster"
                           : checkpoint_flag && strcmp(checkpoint_flag, "none") != 0 ? "checkpoint"
                                                                                     : NULL;
    if (unusable) {
        error_set(error, "--%s is only for Losing Chess, not %s", unusable, start->rules->title);
        return EXIT_BAD_USAGE;
    }
    SeriesSolveFlags own = {.shortens = shorten_flag};
    if (!flag_number("within", within_flag, 1, MAX_SERIES, &own.within, error)) {
        return EXIT_BAD_USAGE;
    }
    return exit_status_of(solve_series(flags, own, start, error));
}

static ExitStatus run(const Flags *flags, Error *error) {
    Position start;
    if (!flags_start(flags, &start, error)) {
        return EXIT_BAD_INPUT;
    }
    if (capabilities_of(start.rules)->has_series_solver) {
        return run_series(flags, &start, error);
    }
    if (!capabilities_of(start.rules)->has_solver) {
        error_set(error, "there is no solver for %s", start.rules->title);
        return EXIT_BAD_USAGE;
    }
    if (within_flag) {
        error_set(error, "--within is only for the series games, not %s", start.rules->title);
        return EXIT_BAD_USAGE;
    }
    if (proof_flag && checkpoint_flag && file_is_same(proof_flag, checkpoint_flag)) {
        error_set(error, "--proof and --checkpoint need a file each");
        return EXIT_BAD_USAGE;
    }
    Coordinator *coordinator;
    if (!coordinator_open(cluster_flag, &coordinator, error)) {
        return EXIT_BAD_USAGE;
    }
    History history = {0};
    ProofInputs inputs = {0};
    bool is_done = flags_play(flags, &start, &history, error) &&
                   check_proof_path(&history, error) &&
                   proof_inputs_open(&inputs, tables_flag, known_flag, error) &&
                   proof_inputs_open_store(&inputs, store_flag, flags->nodes != 0, error) &&
                   solve(flags, &history, &inputs, coordinator, error);
    coordinator_close(coordinator);
    proof_inputs_close(&inputs);
    history_free(&history);
    return exit_status_of(is_done);
}

const Command SOLVE_COMMAND = {
    .name = "solve",
    .summary = "Prove a position won, lost or drawn",
    .example = "tremolo solve --moves Nc3 --proof nc3.proof",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("tables", &tables_flag, "The endgame tables, or none", "DIR|none"),
            STORE_FLAG(&store_flag),
            LIST_FLAG("known", &known_flag, "Build on this proof; may be repeated", "FILE"),
            TEXT_FLAG("proof", &proof_flag, "Write the proof", "FILE"),
            SWITCH_FLAG("force", &force_flag, "Let --proof replace any file"),
            TEXT_FLAG("checkpoint", &checkpoint_flag, "Save the search here, not in the cache",
                      "FILE|none"),
            TEXT_FLAG("cluster", &cluster_flag, "Search on the workers of this job server",
                      "HOST:PORT"),
            TEXT_FLAG("within", &within_flag, "Look only for a mate in at most N series", "N"),
            SWITCH_FLAG("shorten", &shorten_flag, "Spend the remaining time on a shorter win"),
            {NULL},
        },
    .run = run,
};
