#include "losing/solver/runner.h"

#include "base/threads.h"
#include "losing/solver/certify.h"
#include "losing/solver/solver.h"
#include "losing/solver/trail.h"

enum { ERRANDS_BEFORE_SPLIT = 8 };

void runner_forget(Runner *runner) {
    dfpn_pool_free(&runner->pool);
    runner->pool = (DfpnPool){0};
    free(runner->network);
    runner->network = NULL;
    free(runner->hint_log);
    runner->hint_log = NULL;
}

// Wins that rest on larger tables would be of no use.
static bool prepare(Runner *runner, const Errand *errand, Error *error) {
    int table_men =
        min_int(errand->table_men, runner->tablebase ? tablebase_men(runner->tablebase) : 0);
    DfpnPool *pool = &runner->pool;
    if (runner->hint_log && pool->shared.oracle.table_men == table_men) {
        return true;
    }
    runner_forget(runner);
    pool->shared.oracle = (Oracle){runner->tablebase, table_men};
    runner->network = network_load(NULL, error);
    pool->node_limit = ALL_NODES;
    size_t bytes = (size_t)max_int(runner->hash_mb, LEAST_SOLVER_HASH_MB) << 20;
    runner->hint_log =
        runner->network && dfpn_pool_create(pool, runner->network,
                                            threads_that_fit(runner->threads), bytes, error)
            ? calloc(1, sizeof(HintLog))
            : NULL;
    return runner->hint_log || FAIL(error, "cannot allocate %d MB of hash", runner->hash_mb);
}

static void split_if_large(const DfpnPool *pool, const Errand *errand, ErrandResult *result) {
    const Node *node = dfpn_pool_find_node(pool, &errand->query);
    int64_t enough = min_int64((int64_t)errand->nodes * ERRANDS_BEFORE_SPLIT, TOP_WORK);
    if (node && node_work(node) >= enough) {
        result->move_count = node_count(node);
        for (int i = 0; i < result->move_count; i++) {
            result->moves[i] = edge_numbers(node->edges[i]);
        }
    }
}

// A win that cannot be found again is not reported.
static bool prove(DfpnPool *pool, const Errand *errand, ErrandResult *result, Error *error) {
    RawProof wins;
    if (!errand_claims(&errand->query, result, &wins, error)) {
        return false;
    }
    Proof *proof = NULL;
    bool is_done =
        wins.claim_count == 0 || certify(pool, NULL, wins.claims, wins.claim_count, &proof, error);
    if (proof) {
        result->proof = proof->raw.moves;
        result->proof_length = proof->raw.length;
        proof->raw.moves = NULL;
    } else if (wins.claim_count) {
        *result = (ErrandResult){.numbers = {1, 1}};
    }
    proof_free(proof);
    raw_proof_free(&wins);
    return is_done;
}

bool runner_run(Runner *runner, const Errand *errand, const Stop *stop, ErrandResult *result,
                Error *error) {
    *result = (ErrandResult){0};
    if (!prepare(runner, errand, error)) {
        return false;
    }
    DfpnPool *pool = &runner->pool;
    pool->stop = stop;
    uint64_t before = pool->nodes;
    HintChannel channel = {pool, runner->hint_log};
    DfpnResult standing;
    if (!hints_apply(channel, &errand->query, errand->hints, error) ||
        !dfpn_pool_search(pool, &errand->query, errand->nodes, &standing, error)) {
        return false;
    }
    result->numbers = standing.numbers;
    if (!numbers_are_settled(standing.numbers)) {
        split_if_large(pool, errand, result);
    }
    bool is_done = prove(pool, errand, result, error);
    result->hints = hints_gather(channel, &errand->query, errand->nodes);
    result->nodes = pool->nodes - before;
    return is_done;
}
