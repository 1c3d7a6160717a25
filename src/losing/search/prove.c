#include "losing/search/prove.h"

#include "losing/search/root.h"

enum {
    POOL_BYTES = 16 << 20,
    LEAST_NODES = 200,
    SLICE_NODES = 2048,
    STORED_DEPTH_PER_PLY = 2,
};

void prove_forget(DfpnPool *pool) {
    dfpn_pool_free(pool);
    *pool = (DfpnPool){0};
}

// Even wins inside an unfinished proof spare alpha-beta work. It finds their lines from the table,
// and may shorten them.
static void store_win(void *tt, const DfpnQuery *query, uint64_t key, Win win) {
    int score = MATE_SCORE - win.plies;
    bool wins = attacker_moves(query);
    TtEntry entry = {win.move, (int16_t)(wins ? score : -score),
                     (int16_t)(STORED_DEPTH_PER_PLY * win.plies), wins ? BOUND_LOWER : BOUND_UPPER};
    if (score_is_forced(score)) {
        tt_store(tt, key, entry, 0);
    }
}

// The pool gets no oracle, so that its wins have their true length.
bool prove_prepare(DfpnPool *pool, const SearchThread *thread, const Network *network,
                   const SearchRequest *request, Error *error) {
    RepeatedBoards repeats = {0};
    if (thread->repeats) {
        ProofClaim claim = claim_of(request->history);
        claim_find_repeats(&claim, &repeats);
    }
    // An earlier root that was won may have become a position that draws.
    if (repeats.count > pool->shared.repeats.count) {
        prove_forget(pool);
    }
    if (!pool->workers && !dfpn_pool_create(pool, network, 1, POOL_BYTES, error)) {
        prove_forget(pool);
        return false;
    }
    pool->shared.repeats = repeats;
    pool->shared.on_win = store_win;
    pool->shared.context = thread->tt;
    pool->stop = request->stop;
    pool->node_limit = ALL_NODES;
    return true;
}

// In slices, between which the budget reads the clock. Without memory to grow, df-pn just gives up.
static Ruling search_for_win(DfpnPool *pool, const SearchStack *stack, Budget *budget,
                             uint64_t nodes) {
    DfpnQuery query = {stack->board, min_int(stack->clock, LAST_CLOCK), stack->board.side,
                       ANY_PLIES};
    DfpnResult result = {{1, 1}};
    uint64_t end =
        budget->nodes + nodes < budget->max_nodes ? budget->nodes + nodes : budget->max_nodes;
    while (!budget->is_spent && budget->nodes < end && !numbers_are_settled(result.numbers)) {
        uint64_t before = pool->nodes;
        int64_t slice = min_int64((int64_t)(end - budget->nodes), SLICE_NODES);
        if (!dfpn_pool_search(pool, &query, (uint64_t)slice, &result, &(Error){""})) {
            break;
        }
        budget_spend(budget, (int)(pool->nodes - before));
    }
    return (Ruling){result.numbers.phi == 0 ? FATE_WON : FATE_OPEN, result.win};
}

// Returns the mate score by which the side to move at `ply` wins, or 0. A win that an earlier
// search proved is recalled however poor the position looks.
static int prove_win(DfpnPool *pool, SearchThread *thread, int ply, uint64_t iteration_nodes,
                     LosingMove *move) {
    const SearchStack *stack = &thread->stack[ply];
    Color attacker = stack->board.side;
    int lead = ply == 0 ? thread->root_moves[0].score : -thread->root_moves[0].score;
    int percent =
        clamp_int(PROOF_BASE_PERCENT + lead * PROOF_PERCENT_PER_PAWN / 100, 0, PROOF_MAX_PERCENT);
    uint64_t nodes = iteration_nodes * (uint64_t)percent / 100;
    Ruling ruling =
        win_table_decide(&pool->shared.wins, key_at(thread, ply), stack->clock, attacker);
    if (ruling.fate == FATE_OPEN && nodes >= LEAST_NODES) {
        ruling = search_for_win(pool, stack, &thread->budget, nodes);
    }
    int score = MATE_SCORE - ply - ruling.win.plies;
    if (ruling.fate != FATE_WON || !score_is_forced(score)) {
        return 0;
    }
    *move = ruling.win.move;
    return score;
}

// The next iteration would find the same through the table, but there may be no time for it.
void prove_root(DfpnPool *pool, SearchThread *thread, uint64_t iteration_nodes) {
    RootMove *moves = thread->root_moves;
    LosingMove move;
    int score = prove_win(pool, thread, 0, iteration_nodes, &move);
    for (int i = 0; score > 0 && i < thread->root_move_count; i++) {
        if (moves[i].move == move) {
            moves[i].score = moves[i].bounds.floor = score;
            moves[i].pv.length = 0;
            root_promote(thread, i, 1);
            return;
        }
    }
    // The pool's repetitions leave out the root, through which the opponent's win might lead.
    if (thread->repeats) {
        return;
    }
    make_move(thread, 0, moves[0].move);
    score = prove_win(pool, thread, 1, iteration_nodes, &move);
    if (score > 0) {
        moves[0].bounds.ceiling = root_move_clamp(moves, -score);
        moves[0].pv.length = 0;
        root_sort(thread, 1, moves[0].score);
    }
}
