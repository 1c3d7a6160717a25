// A worker's search of a job, and the coordinator's check of the result. Both derive the claims of
// the result's proof from its proof numbers, so a worker cannot report a win without proving it.
#include "losing/distributed/distributed.h"

#include "base/threads.h"
#include "losing/solver/extract.h"
#include "losing/solver/network.h"
#include "losing/solver/solver.h"

enum { JOBS_BEFORE_SPLIT = 8 };

void solve_result_clear(SolveResult *result) {
    free(result->proof);
    free(result->hints.words);
}

static bool check_numbers(const SolveResult *result, int legal_count, Error *error) {
    if (result->move_count != 0 && result->move_count != legal_count) {
        return FAIL(error, "the result has %d moves, and the position %d", result->move_count,
                    legal_count);
    }
    bool is_possible = numbers_are_possible(result->numbers);
    for (int i = 0; i < result->move_count; i++) {
        is_possible &= numbers_are_possible(result->moves[i]);
    }
    return is_possible || FAIL(error, "the result has impossible proof numbers");
}

// Lists the wins that a result reports, as a RawProof without moves. Fails for numbers that no
// search of the job can give.
static bool list_reported_wins(const DfpnQuery *query, const SolveResult *result, RawProof *raw,
                               Error *error) {
    LosingMoves legal;
    losing_list_moves(&query->board, &legal);
    if (!check_numbers(result, legal.count, error)) {
        return false;
    }
    *raw = (RawProof){calloc((size_t)result->move_count + 1, sizeof *raw->claims)};
    if (!raw->claims) {
        return FAIL_MEMORY(error);
    }
    if (has_attacker_won(query, result->numbers)) {
        raw->claims[raw->claim_count++] =
            claim_of_win(&query->board, query->clock, query->attacker);
    }
    for (int i = 0; i < result->move_count; i++) {
        if (has_attacker_won(query, numbers_swapped(result->moves[i]))) {
            LosingBoard next = losing_board_after(&query->board, legal.moves[i]);
            raw->claims[raw->claim_count++] = claim_of_win(
                &next, clock_after(&query->board, legal.moves[i], query->clock), query->attacker);
        }
    }
    return true;
}

bool solve_result_check(const DfpnQuery *query, SolveResult *result, Tablebase *tablebase,
                        Proof **proof, Error *error) {
    *proof = NULL;
    RawProof raw;
    if (!list_reported_wins(query, result, &raw, error)) {
        return false;
    }
    raw.moves = result->proof;
    raw.length = result->proof_length;
    result->proof = NULL;
    if (raw.claim_count == 0 && raw.length == 0) {
        raw_proof_free(&raw);
        return true;
    }
    *proof = proof_check(&raw, tablebase, error);
    return *proof != NULL;
}

void job_solver_clear(JobSolver *solver) {
    dfpn_pool_free(&solver->pool);
    network_free(solver->network);
    free(solver->hint_log);
    *solver = (JobSolver){solver->tablebase, solver->threads, solver->hash_mb};
}

// Starts afresh when the coordinator's tables change, as it could not check wins that rely on
// others.
static bool prepare(JobSolver *solver, const SolveJob *job, Error *error) {
    DfpnPool *pool = &solver->pool;
    if (solver->hint_log && memcmp(&solver->endings, &job->endings, sizeof job->endings) == 0) {
        return true;
    }
    job_solver_clear(solver);
    solver->endings = job->endings;
    if (solver->tablebase) {
        tablebase_restrict(solver->tablebase, &job->endings);
    }
    pool->shared.oracle = oracle_of(solver->tablebase, (ProofSet){0});
    solver->network = solver_network_load(NULL, error);
    pool->node_limit = ALL_NODES;
    size_t bytes = (size_t)max_int(solver->hash_mb, LEAST_SOLVER_HASH_MB) << 20;
    solver->hint_log =
        solver->network && dfpn_pool_create(pool, solver->network,
                                            threads_that_fit(solver->threads), bytes, error)
            ? calloc(1, sizeof(HintLog))
            : NULL;
    return solver->hint_log || FAIL(error, "cannot allocate %d MB of hash", solver->hash_mb);
}

// Reports each move's proof numbers, so that the coordinator can expand the position.
static void split_if_large(const DfpnPool *pool, const SolveJob *job, SolveResult *result) {
    const Node *node = dfpn_pool_find_node(pool, &job->query);
    int64_t enough = min_int64((int64_t)job->nodes * JOBS_BEFORE_SPLIT, TOP_WORK);
    if (node && node_work(node) >= enough) {
        result->move_count = node_count(node);
        for (int i = 0; i < result->move_count; i++) {
            result->moves[i] = edge_numbers(node->edges[i]);
        }
    }
}

// A win that cannot be found again is not reported.
static bool attach_proof(DfpnPool *pool, const SolveJob *job, SolveResult *result, Error *error) {
    RawProof wins;
    if (!list_reported_wins(&job->query, result, &wins, error)) {
        return false;
    }
    Proof *proof = NULL;
    Extraction request = {pool, wins.claims, wins.claim_count, .is_whole = true};
    bool is_done = wins.claim_count == 0 || extract_proof(&request, &proof, error);
    if (proof) {
        result->proof = proof->raw.moves;
        result->proof_length = proof->raw.length;
        proof->raw.moves = NULL;
    } else if (wins.claim_count) {
        *result = (SolveResult){.numbers = {1, 1}};
    }
    proof_free(proof);
    raw_proof_free(&wins);
    return is_done;
}

bool job_solver_run(JobSolver *solver, const SolveJob *job, const Stop *stop, SolveResult *result,
                    Error *error) {
    *result = (SolveResult){0};
    if (!prepare(solver, job, error)) {
        return false;
    }
    DfpnPool *pool = &solver->pool;
    pool->stop = stop;
    uint64_t before = pool->nodes;
    HintChannel channel = {pool, solver->hint_log};
    DfpnResult searched;
    if (!hints_apply(channel, &job->query, job->hints, error) ||
        !dfpn_pool_search(pool, &job->query, job->nodes, &searched, error)) {
        return false;
    }
    result->numbers = searched.numbers;
    if (!numbers_are_settled(searched.numbers)) {
        split_if_large(pool, job, result);
    }
    bool is_done = attach_proof(pool, job, result, error);
    result->hints = hints_gather(channel, &job->query, job->nodes);
    result->nodes = pool->nodes - before;
    return is_done;
}
