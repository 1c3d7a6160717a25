#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/solve_series.h"
#include "core/rules.h"
#include "engine/engine.h"
#include "io/checkpoints.h"
#include "io/diagnostics.h"
#include "io/input.h"
#include "io/interrupt.h"
#include "io/proof_inputs.h"
#include "io/solver_json.h"
#include "jobs/solve_job.h"
#include "losing/proof/file.h"
#include "losing/solver/network.h"
#include "losing/solver/shorten.h"
#include "terminal/solver_view.h"

#define LONGEST_QUIET (30 * SECOND)

static char *tables_flag;
static char *store_flag;
static char **known_flag;
static char *proof_flag;
static char *checkpoint_flag;
static char *cluster_flag;
static char *within_flag;
static char *expect_flag;
static char *encoding_flag;
static char *network_flag;
static gboolean shorten_flag;
static gboolean force_flag;

// What serves all the positions of a command.
typedef struct SolveContext {
    SolveQuestion question;
    ProofInputs inputs;
    Coordinator *coordinator; // or NULL
} SolveContext;

typedef struct SolveRun {
    const Flags *flags;
    SolveQuestion question;
    const History *history;
    const ProofInputs *inputs;
    Coordinator *coordinator;   // or NULL
    Microseconds next_progress; // since the start
    Solver *solver;
    Checkpoints checkpoints;
    bool is_stored;               // the proof
    bool is_written;              // it, or a shorter one, is in the file of --proof
    const SolverReport *recalled; // the answer if time ends before the stored proof is copied
} SolveRun;

static Verdict expected_verdict(void) {
    return g_strcmp0(expect_flag, "win") == 0    ? VERDICT_WIN
           : g_strcmp0(expect_flag, "loss") == 0 ? VERDICT_LOSS
                                                 : VERDICT_UNKNOWN;
}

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
    if (!check_proof_path(run->history, error)) {
        return false;
    }
    // The file may hold what an earlier --shorten took long to find.
    if (!force_flag && !solver_report(run->solver)->is_shortest &&
        proof_file_is_shorter(proof_flag, proof, run->inputs->tablebase)) {
        fprintf(stderr, "The file of --proof holds a shorter win, which is kept.\n");
        return true;
    }
    return proof_save(proof_flag, proof, error);
}

// They are only a burden on the disk, so a failure is a warning.
static void drop_subproofs(const SolveRun *run) {
    ProofClaim claim = claim_of(run->history);
    Error error;
    if (!store_drop_subproofs(run->inputs->store, solve_of_claim(&claim), &error)) {
        print_warning("cannot remove the subproofs from the store: %s", error.message);
    }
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
    if (run->is_stored) {
        drop_subproofs(run);
    }
    int within = run->question.within;
    bool writes = proof_flag && (!within || report_wins_within(solver_report(run->solver), within));
    run->is_written = writes && write_proof_file(run, proof, error);
    return run->is_written == writes &&
           (!has_failed || !store_flag || FAIL(error, "--store: %s", unstored.message));
}

// The first proof is saved at once, as shortening may go on for long.
static bool shorten(SolveRun *run, const Stop *stop, uint64_t nodes, Error *error) {
    const SolverReport *report = solver_report(run->solver);
    int plies = report->plies;
    bool is_lower_bound = report->is_lower_bound;
    return solver_find_shortest(run->solver, stop, nodes, error) &&
           ((report->plies == plies && report->is_lower_bound == is_lower_bound) ||
            save_proof(run, error));
}

static bool search(SolveRun *run, const Stop *stop, Error *error) {
    const SolverReport *report = solver_report(run->solver);
    int within = run->question.within;
    uint64_t nodes = run->flags->nodes;
    uint64_t first_node = report->nodes;
    bool is_searched = within ? solver_solve_within(run->solver, within, stop, nodes, error)
                              : solver_solve(run->solver, stop, nodes, error);
    if (!is_searched || !save_proof(run, error)) {
        return false;
    }
    uint64_t spent = report->nodes - first_node;
    bool shortens = run->question.shortens && (!nodes || spent < nodes) &&
                    (!within || report_wins_within(report, within));
    return !shortens || shorten(run, stop, nodes ? nodes - spent : 0, error);
}

static const Stop *arm_stop(const SolveRun *run) {
    Flags timed = *run->flags;
    // Part of the time is kept back for writing files.
    bool writes = proof_flag || checkpoints_will_save(&run->checkpoints, timed.time);
    timed.time -= writes ? min_int64(timed.time / 10, 2 * SECOND) : 0;
    const Stop *stop = solve_stop(&timed);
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
    bool has_more_to_do =
        !has_proof || ((run->question.shortens || run->question.within) && stop_is_due(stop));
    if (has_more_to_do) {
        return stop->requested ? SEARCH_INTERRUPTED : SEARCH_ENDED;
    }
    return run->is_written || run->is_stored ? SEARCH_SUPERSEDED : SEARCH_ENDED;
}

static bool print_answer(const SolveRun *run, SolverReport report, Error *error) {
    const Position *position = &run->history->position;
    int within = run->question.within;
    if (within) {
        report_keep_within(&report, within);
    }
    if (!run->flags->json) {
        return print_solver_answer(position, &report, within, clock_now() - run->flags->started,
                                   error);
    }
    json_t *answer = solver_json(&report);
    if (within || run->question.shortens) {
        solver_json_add_length(answer, &report);
    }
    coordinator_add_json(run->coordinator, answer);
    solve_print_json(run->flags, position, answer);
    return true;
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
    return has_answer && print_answer(run, *report, error) && is_searched && is_saved;
}

// Whether a stored answer will do. If so, `is_final` says whether a search could improve on it.
static bool stored_answer_suffices(const SolverReport *stored, SolveQuestion question,
                                   bool *is_final) {
    bool rules_out_win = question.within && stored->verdict != VERDICT_WIN;
    *is_final = rules_out_win || !question.shortens;
    return rules_out_win ||
           (!proof_flag && (!question.within || report_wins_within(stored, question.within)));
}

static bool solve(const Flags *flags, const History *history, SolveContext *context, Error *error) {
    ProofInputs *inputs = &context->inputs;
    Coordinator *coordinator = context->coordinator;
    SolveRun run = {
        flags,
        context->question,
        history,
        inputs,
        coordinator,
        SECOND,
        .checkpoints = {checkpoint_flag, flags->nodes != 0, flags->started, inputs->store}};
    Oracle oracle = proof_inputs_oracle(inputs);
    OracleAnswer stored;
    bool is_asked = store_recall(inputs->store, &oracle, history, &stored, error);
    inputs->stored = oracle.stored;
    if (!is_asked) {
        return false;
    }
    SolverReport recalled;
    bool is_final = false;
    if (stored.verdict != VERDICT_UNKNOWN) {
        solver_report_recalled(&recalled, &oracle, &history->position, &stored);
        run.recalled =
            stored_answer_suffices(&recalled, run.question, &is_final) ? &recalled : NULL;
    }
    if (run.recalled && is_final) {
        drop_subproofs(&run); // of a search that was killed at its very end
        return print_answer(&run, recalled, error);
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
                         .external = external,
                         .expected = expected_verdict(),
                         .judge = engine_judge,
                         .network = network_flag};
    run.solver = checkpoints_open(&run.checkpoints, setup, error);
    bool is_done = run.solver && search_and_answer(&run, error);
    solver_free(run.solver);
    checkpoints_close(&run.checkpoints);
    return is_done;
}

static bool names_checkpoint(void) {
    return checkpoint_flag && strcmp(checkpoint_flag, "none") != 0;
}

// A series game has no proof files, checkpoints or cluster. It reads no tables and no store, so
// those flags do no harm.
static bool check_variant(const Rules *rules, Error *error) {
    if (!capabilities_of(rules)->has_series_solver) {
        return capabilities_of(rules)->has_solver ||
               FAIL(error, "there is no solver for %s", rules->title);
    }
    const char *unusable = known_flag           ? "known"
                           : expect_flag        ? "expect"
                           : network_flag       ? "network"
                           : proof_flag         ? "proof"
                           : cluster_flag       ? "cluster"
                           : names_checkpoint() ? "checkpoint"
                                                : NULL;
    return !unusable ||
           FAIL(error, "--%s is only for Losing Chess, not %s", unusable, rules->title);
}

static bool check_flags(const Flags *flags, Error *error) {
    const char *for_one = proof_flag           ? "proof"
                          : cluster_flag       ? "cluster"
                          : names_checkpoint() ? "checkpoint"
                                               : NULL;
    if (flags->operands && flags_have_position(flags)) {
        return FAIL(error,
                    "unexpected \"%.40s\"; give a position or files of them, and put quotes round "
                    "a value that has spaces",
                    flags->operands[0]);
    }
    if (flags->operands && for_one) {
        return FAIL(error, "--%s is for one position, not for a file of them", for_one);
    }
    if (expect_flag && expected_verdict() == VERDICT_UNKNOWN) {
        return FAIL(error, "--expect: \"%.40s\" is neither win nor loss", expect_flag);
    }
    if (within_flag && cluster_flag) {
        return FAIL(error, "--within searches on this machine, and goes with no --cluster");
    }
    if (network_flag && cluster_flag) {
        return FAIL(error, "--network steers only this machine, and goes with no --cluster");
    }
    if (proof_flag && checkpoint_flag && file_is_same(proof_flag, checkpoint_flag)) {
        return FAIL(error, "--proof and --checkpoint need a file each");
    }
    return input_check_encoding(encoding_flag, error);
}

static bool open_inputs(ProofInputs *inputs, const Flags *flags, Error *error) {
    return proof_inputs_open(inputs, tables_flag, known_flag, error) &&
           proof_inputs_open_store(inputs, store_flag, flags->nodes != 0, error);
}

// Each position of a file builds on the proofs of those before it.
static bool solve_listed(void *shared, const Flags *flags, const Position *position, Error *error) {
    SolveContext *context = shared;
    if (!check_variant(position->rules, error)) {
        return false;
    }
    if (capabilities_of(position->rules)->has_series_solver) {
        return solve_series(flags, context->question, position, error);
    }
    ProofInputs *inputs = &context->inputs;
    const StoreView *newer = inputs->store ? store_view(inputs->store, &(Error){""}) : NULL;
    if (newer) {
        store_view_release(inputs->stored);
        inputs->stored = newer;
    }
    History history = {0};
    bool is_done =
        flags_play(flags, position, &history, error) && solve(flags, &history, context, error);
    history_free(&history);
    return is_done;
}

static bool solve_given(const Flags *flags, const Position *start, SolveContext *context,
                        Error *error) {
    bool is_series = capabilities_of(start->rules)->has_series_solver;
    if (flags->operands) {
        return (is_series || open_inputs(&context->inputs, flags, error)) &&
               solve_files(flags, encoding_flag, solve_listed, context, error);
    }
    if (is_series) {
        return solve_series(flags, context->question, start, error);
    }
    History history = {0};
    bool is_done = flags_play(flags, start, &history, error) && check_proof_path(&history, error) &&
                   open_inputs(&context->inputs, flags, error) &&
                   solve(flags, &history, context, error);
    history_free(&history);
    return is_done;
}

// A stored answer needs no network, and a file of positions would name the fault on every line.
static bool check_network(Error *error) {
    Network *network = network_flag ? solver_network_load(network_flag, error) : NULL;
    bool is_usable = network || !network_flag;
    network_free(network);
    return is_usable;
}

static ExitStatus run(const Flags *flags, Error *error) {
    SolveContext context = {.question.shortens = shorten_flag};
    if (!check_flags(flags, error) ||
        !flag_number("within", within_flag, 1, MAX_SERIES, &context.question.within, error)) {
        return EXIT_BAD_USAGE;
    }
    Position start;
    if (!flags_start(flags, &start, error)) {
        return EXIT_BAD_INPUT;
    }
    if (!check_variant(start.rules, error) ||
        !coordinator_open(cluster_flag, &context.coordinator, error)) {
        return EXIT_BAD_USAGE;
    }
    bool is_done = check_network(error) && solve_given(flags, &start, &context, error);
    coordinator_close(context.coordinator);
    proof_inputs_close(&context.inputs);
    return exit_status_of(is_done);
}

const Command SOLVE_COMMAND = {
    .name = "solve",
    .operands = "[FILE...]",
    .summary = "Prove a position, or each in a file, won, lost or drawn",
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
            TEXT_FLAG("network", &network_flag, "The network that steers the search", "FILE"),
            TEXT_FLAG("expect", &expect_flag, "Spend nearly all the work on proving this",
                      "win|loss"),
            TEXT_FLAG("within", &within_flag, "Look only for a win in at most N moves or series",
                      "N"),
            SWITCH_FLAG("shorten", &shorten_flag, "Look for the shortest win, and prove it so"),
            TEXT_FLAG("encoding", &encoding_flag, "The encoding of the files", "NAME"),
            {NULL},
        },
    .run = run,
};
