#include "losing/solver/dfpn_pool.h"

#include "base/pages.h"
#include "base/threads.h"

enum {
    // After a dive a thread starts again from the root, and so sees what the others have found.
    DIVE_NODES = 1 << 15,
    ROUND_NODES = 1 << 21, // for each thread
    NODES_PER_WIN_SLOT = 16,
};

typedef struct DfpnRound {
    DfpnPool *pool;
    const DfpnQuery *query;
    _Atomic int64_t nodes_left;
    atomic_bool is_settled;
    DfpnResult settled;
    DfpnResult result; // as the first thread left it
} DfpnRound;

bool dfpn_pool_create(DfpnPool *pool, const Network *network, int threads, size_t bytes,
                      Error *error) {
    pool->threads = threads;
    pool->workers = pages_new((size_t)threads * sizeof *pool->workers);
    if (!pool->workers) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < threads; i++) {
        pool->workers[i].shared = &pool->shared;
        evaluator_start(&pool->workers[i].evaluator, network);
    }
    // While the wins grow, their old table takes a quarter more.
    return win_table_create(&pool->shared.wins, bytes / 6, error) &&
           graph_create(&pool->shared.graph, bytes / 24 * 19, threads, error);
}

void dfpn_pool_free(DfpnPool *pool) {
    pages_free(pool->workers, (size_t)pool->threads * sizeof *pool->workers);
    win_table_free(&pool->shared.wins);
    graph_free(&pool->shared.graph);
}

void dfpn_pool_close_arenas(DfpnPool *pool) {
    for (int i = 0; i < pool->threads; i++) {
        graph_close_arena(&pool->shared.graph, &pool->workers[i].arena);
    }
}

bool dfpn_pool_decide(const DfpnPool *pool, const LosingBoard *board, int clock, Color attacker,
                      Ruling *ruling, Error *error) {
    const DfpnShared *shared = &pool->shared;
    if (!oracle_decide(&shared->oracle, &shared->repeats, board, clock, attacker, ruling, error)) {
        return false;
    }
    Ruling stored = win_table_decide(&shared->wins, losing_key(board), clock, attacker);
    if (ruling->fate == FATE_OPEN || (ruling->fate == FATE_WON && stored.fate == FATE_WON &&
                                      stored.win.plies < ruling->win.plies)) {
        *ruling = stored;
    }
    return true;
}

bool dfpn_pool_must_stop(const DfpnPool *pool) {
    return pool->nodes >= pool->node_limit || stop_is_due(pool->stop);
}

static void work(void *shared_round, int index) {
    DfpnRound *round = shared_round;
    DfpnWorker *worker = &round->pool->workers[index];
    DfpnResult result;
    do {
        uint64_t before = worker->nodes;
        worker->node_limit =
            before + (uint64_t)max_int64(min_int64(round->nodes_left, DIVE_NODES), 1);
        result = SIMD_CHOOSE(dfpn_search)(worker, round->query);
        round->nodes_left -= (int64_t)(worker->nodes - before);
    } while (!numbers_are_settled(result.numbers) && worker->node_limit != 0 &&
             round->nodes_left > 0 && !round->is_settled && !stop_is_due(round->pool->stop));
    if (numbers_are_settled(result.numbers) && !atomic_exchange(&round->is_settled, true)) {
        round->settled = result;
    }
    if (index == 0) {
        round->result = result;
    }
}

bool dfpn_pool_make_room(DfpnPool *pool, Error *error) {
    if (graph_is_full(&pool->shared.graph)) {
        dfpn_pool_close_arenas(pool);
        graph_make_room(&pool->shared.graph);
    }
    return win_table_grow(&pool->shared.wins, pool->nodes / NODES_PER_WIN_SLOT, error);
}

Node *dfpn_pool_find_node(const DfpnPool *pool, const DfpnQuery *query) {
    return graph_find(&pool->shared.graph, query_full_key(query));
}

Node *dfpn_pool_add_node(DfpnPool *pool, const DfpnQuery *query, Error *error) {
    Node *node = dfpn_pool_find_node(pool, query);
    if (node) {
        return node;
    }
    LosingMoves legal;
    losing_list_moves(&query->board, &legal);
    while (!(node = graph_reserve(&pool->shared.graph, &pool->workers->arena, legal.count))) {
        if (!dfpn_pool_make_room(pool, error)) {
            return NULL;
        }
    }
    node->key = query_full_key(query);
    node->win = (Win){.limit = LAST_CLOCK};
    for (int i = 0; i < legal.count; i++) {
        atomic_init(&node->edges[i], edge_with(legal.moves[i], (ProofNumbers){1, 1}));
    }
    return graph_add(&pool->shared.graph, &pool->workers->arena, node);
}

bool dfpn_pool_check_workers(DfpnPool *pool, Error *error) {
    for (int i = 0; i < pool->threads; i++) {
        if (pool->workers[i].has_failed) {
            pool->workers[i].has_failed = false;
            *error = pool->workers[i].error;
            return false;
        }
    }
    return true;
}

static bool run_round(DfpnPool *pool, const DfpnQuery *query, int64_t nodes, DfpnResult *result,
                      Error *error) {
    int threads = (int)max_int64(1, min_int64(pool->threads, nodes / DIVE_NODES));
    for (int i = 0; i < threads; i++) {
        pool->workers[i].is_parallel = threads > 1;
        pool->workers[i].nodes = 0;
    }
    DfpnRound round = {pool, query, nodes};
    threads_run(threads, work, &round);
    *result = round.is_settled ? round.settled : round.result;
    for (int i = 0; i < threads; i++) {
        pool->nodes += pool->workers[i].nodes;
    }
    return dfpn_pool_check_workers(pool, error);
}

bool dfpn_pool_search(DfpnPool *pool, const DfpnQuery *query, uint64_t nodes, DfpnResult *result,
                      Error *error) {
    uint64_t first = pool->nodes;
    do {
        // A round is short beside all before it, so that the tables grow in step.
        int64_t share =
            min_int64((int64_t)pool->nodes / 2 + DIVE_NODES, (int64_t)ROUND_NODES * pool->threads);
        share = min_int64(share, (int64_t)(pool->node_limit - pool->nodes));
        share = min_int64(share, (int64_t)(nodes - (pool->nodes - first)));
        if (!dfpn_pool_make_room(pool, error) || !run_round(pool, query, share, result, error)) {
            return false;
        }
        if (pool->between_rounds) {
            pool->between_rounds(pool->context);
        }
    } while (!numbers_are_settled(result->numbers) && pool->nodes - first < nodes &&
             !dfpn_pool_must_stop(pool));
    return true;
}
