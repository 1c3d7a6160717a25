// An input is a job or a reply, which is read in each way that its kind allows. Replies answer a
// fixed solving job, or a fixed batch.
#include "fuzz/fuzz.h"
#include "jobs/play_job.h"
#include "jobs/solve_job.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum { HASH_MB = 4, JOB_NODES = 400, JOBS = 30, MOVE_NODES = 20, SAMPLES = 20 };

static const PlayJob BATCH = {.nodes = MOVE_NODES, .least_samples = SAMPLES, .count = 1};

static Stop endless;
static SolveJob asked;
static JobSolver solver = {.threads = 1, .hash_mb = HASH_MB};

static void seed_with(GByteArray *message) {
    fuzz_seed((Bytes){message->data, message->len});
    g_byte_array_unref(message);
}

// Later results have hints, then moves that are proved, and at last a whole proof.
static void seed_with_solve_jobs(void) {
    Position position;
    REQUIRE_SUCCESS(fen_read(&LOSING_RULES, "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b",
                             &position, &error));
    asked = (SolveJob){{losing_board_of(&position), 0, BLACK, ANY_PLIES}, .nodes = JOB_NODES};
    for (int i = 0; i < JOBS; i++) {
        SolveResult result;
        REQUIRE_SUCCESS(job_solver_run(&solver, &asked, &endless, &result, &error));
        seed_with(solve_reply_write(&result));
        seed_with(
            solve_job_write(&(SolveJob){asked.query, asked.endings, asked.nodes, result.hints}));
        solve_result_clear(&result);
    }
}

void fuzz_prepare(void) {
    stop_reset(&endless);
    seed_with(call_reply_write(&(WorkerInfo){"host-1", 2}));
    seed_with_solve_jobs();
    seed_with(play_job_write(&BATCH));
    Transcript transcript = {0};
    SearchRequest request = {.nodes = MOVE_NODES, .stop = &endless};
    REQUIRE_SUCCESS(batch_play((GameBatch){0, SAMPLES}, &request, &transcript, &error));
    seed_with(play_reply_write(&transcript, 1));
    free(transcript.decisions);
}

// Each input meets an empty graph.
static bool take_hints(const DfpnQuery *query, Hints hints, Error *error) {
    dfpn_pool_close_arenas(&solver.pool);
    graph_clear(&solver.pool.shared.graph);
    return hints_apply((HintChannel){&solver.pool, solver.hint_log}, query, hints, error);
}

static bool read_solve_job(const Message *message, Error *error) {
    SolveJob job = {0};
    bool is_read = solve_job_read(message, &job, error) && take_hints(&job.query, job.hints, error);
    free(job.hints.words);
    return is_read;
}

static bool read_result(const Message *message, Error *error) {
    SolveResult result = {0};
    Proof *proof = NULL;
    bool is_read = solve_reply_read(message, &result, error) &&
                   solve_result_check(&asked.query, &result, NULL, &proof, error) &&
                   take_hints(&asked.query, result.hints, error);
    REQUIRE(!is_read || !has_attacker_won(&asked.query, result.numbers) ||
            proof_find(proof, &asked.query.board, (Goal){BLACK, true}, 0) != NO_PROOF_NODE);
    proof_free(proof);
    solve_result_clear(&result);
    return is_read;
}

static bool read_play(const Message *message, Error *error) {
    static SampleBlock block;
    PlayJob job;
    g_autoptr(Network) network = NULL;
    return play_job_read(message, &job, &network, error) ||
           play_reply_read(message, &BATCH, &block, error);
}

static bool read_body(const Message *message, Error *error) {
    if (message_check_reply(message, SOLVE_JOB, error)) {
        return read_solve_job(message, error) || read_result(message, error);
    }
    if (message_check_reply(message, PLAY_JOB, error)) {
        return read_play(message, error);
    }
    WorkerInfo info;
    return call_reply_read(message, &info, error);
}

bool fuzz_read(Bytes input) {
    g_auto(Message) message = {0};
    Error error = {""};
    return fuzz_verdict(message_read(input.data, input.size, &message, &error) &&
                            read_body(&message, &error),
                        &error);
}
