// Each subproof stands alone, so the store may lose or drop any of them. It therefore repeats those
// that it rests on, which the store then drops. To keep that copying cheap, a win above a large
// subproof stays in the win table. Such wins are few, and the last to be evicted. Only the root's
// moves, and the root, are written whatever their size.
#include "losing/solver/subproofs.h"

#include "losing/solver/extract.h"

enum {
    // The win table fills in about this many nodes for each of its slots.
    NODES_PER_SLOT = 16,
    SHORTEST_PERIOD = 1 << 24,
    LONGEST_PERIOD = 1 << 27,
    COSTLY_DIVISOR = 64, // a win is costly if it took this share of a period
    MOST_COPIED = 1 << 18,
    MOST_DELAYED_PERIODS = 256,
    RELEASE_DIVISOR = 16, // the win table is swept once this share of its size has been stored
    // A root move's proof of this size is worth keeping even if the whole does without it.
    NOTABLE_POSITIONS = 100000,
};

static int costly_effort(const Subproofs *subproofs) {
    return 1 + bb_last(subproofs->period / COSTLY_DIVISOR + 1);
}

static void note_win(void *context, const DfpnQuery *query, uint64_t key, Win win) {
    (void)win;
    Subproofs *subproofs = context;
    StoredWin stored;
    if (win_table_find(&subproofs->pool->shared.wins, key, &stored) &&
        stored.effort >= costly_effort(subproofs)) {
        mutex_lock(&subproofs->lock);
        subproofs->finished[subproofs->finished_count++ % MAX_FINISHED_WINS] = *query;
        mutex_unlock(&subproofs->lock);
    }
}

static bool view_again(Subproofs *subproofs, ProofStore *store, Error *error) {
    StoreView *view = store_view(store, error);
    if (view) {
        store_view_release(subproofs->view);
        subproofs->pool->shared.oracle.stored = subproofs->view = view;
    }
    return view != NULL;
}

static bool view_if_there(Subproofs *subproofs, Error *error) {
    ProofStore *store = subproofs->keeper->store(subproofs->keeper, false, error);
    return !store || view_again(subproofs, store, error);
}

// At multiples of the period, so that a series of short runs comes to them too.
static void set_due(Subproofs *subproofs) {
    subproofs->due = (subproofs->pool->nodes / subproofs->period + 1) * subproofs->period;
}

bool subproofs_start(Subproofs *subproofs, SubproofKeeper *keeper, DfpnPool *pool,
                     const ProofClaim *claim, int memory_mb, Error *error) {
    int64_t filling = (int64_t)pool->shared.wins.max_buckets * BUCKET_WINS * NODES_PER_SLOT;
    uint64_t period = (uint64_t)min_int64(max_int64(filling, SHORTEST_PERIOD), LONGEST_PERIOD);
    *subproofs = (Subproofs){keeper,
                             pool,
                             solve_of_claim(claim),
                             memory_mb,
                             keeper->period ? keeper->period : period,
                             .lock = NEW_MUTEX,
                             .finished = malloc(MAX_FINISHED_WINS * sizeof(DfpnQuery))};
    if (!subproofs->finished) {
        return FAIL_MEMORY(error);
    }
    set_due(subproofs);
    pool->shared.on_win = note_win;
    pool->shared.context = subproofs;
    Error fault;
    if (!view_if_there(subproofs, &fault)) {
        keeper->warn(fault.message);
        subproofs->has_warned = true;
    }
    return true;
}

void subproofs_free(Subproofs *subproofs) {
    store_view_release(subproofs->view);
    free(subproofs->finished);
}

uint64_t subproofs_nodes_until_due(const Subproofs *subproofs) {
    return subproofs->keeper
               ? (uint64_t)max_int64(1, (int64_t)subproofs->due - (int64_t)subproofs->pool->nodes)
               : ALL_NODES;
}

// Whether neither the store nor the tables know the win. Near the game's repetitions the search
// would not take it from the store.
static bool is_news(const DfpnPool *pool, const DfpnQuery *query) {
    const DfpnShared *shared = &pool->shared;
    ForcedLine line = {*query};
    Oracle oracle = shared->oracle;
    oracle.proofs = (ProofSet){0};
    Ruling known;
    return SIMD_CHOOSE(dfpn_play_forced_line)(&line) &&
           !repeats_are_near(&shared->repeats, &query->board) &&
           oracle_decide(&oracle, &shared->repeats, &line.end.board, line.end.clock,
                         query->attacker, &known, &(Error){""}) &&
           known.fate == FATE_OPEN;
}

static bool store_win(Subproofs *subproofs, const DfpnQuery *query, bool is_reply, Error *error) {
    DfpnPool *pool = subproofs->pool;
    if (stop_is_due(pool->stop) || !is_news(pool, query)) {
        return true;
    }
    ProofStore *store = subproofs->keeper->store(subproofs->keeper, true, error);
    ProofClaim claim = claim_of_win(&query->board, query->clock, query->attacker);
    Extraction request = {pool,
                          &claim,
                          1,
                          .memory_mb = subproofs->memory_mb,
                          .spares_graph = true,
                          .most_stored = is_reply ? 0 : MOST_COPIED};
    Proof *proof = NULL;
    bool is_done = store && extract_proof(&request, &proof, error);
    if (proof) {
        proof->solve = is_reply && proof->size >= NOTABLE_POSITIONS ? ANY_SOLVE : subproofs->solve;
        is_done = store_add_subproof(store, proof, error) && view_again(subproofs, store, error);
        subproofs->stored_count += is_done;
        subproofs->unreleased += is_done ? proof->size : 0;
    }
    proof_free(proof);
    return is_done;
}

// Extracting may move the root's node, so it is found again for each move.
static bool store_replies(Subproofs *subproofs, const DfpnQuery *root, bool *is_any_left,
                          Error *error) {
    const Node *node;
    bool is_done = true;
    for (int i = 0;
         is_done && (node = dfpn_pool_find_node(subproofs->pool, root)) && i < node_count(node);
         i++) {
        Edge edge = node->edges[i];
        DfpnQuery next;
        query_play(root, edge_move(edge), &next);
        if (has_attacker_won(&next, edge_numbers(edge))) {
            is_done = store_win(subproofs, &next, true, error);
            *is_any_left |= is_news(subproofs->pool, &next);
        }
    }
    return is_done;
}

// A reply's proof may take longer to make than a period, so one that cannot be stored, as on a full
// disk, is tried ever more seldom.
static bool store_replies_if_due(Subproofs *subproofs, const DfpnQuery roots[2], Error *error) {
    if (subproofs->pool->nodes < subproofs->replies_due) {
        return true;
    }
    bool is_any_left = false;
    bool is_done = store_replies(subproofs, &roots[WHITE], &is_any_left, error) &&
                   store_replies(subproofs, &roots[BLACK], &is_any_left, error);
    int64_t delay = min_int64((int64_t)(2 * subproofs->replies_delay + subproofs->period),
                              (int64_t)subproofs->period * MOST_DELAYED_PERIODS);
    subproofs->replies_delay = is_any_left ? (uint64_t)delay : 0;
    subproofs->replies_due = subproofs->pool->nodes + subproofs->replies_delay;
    return is_done;
}

// The latest first, as it may contain those before it. Extracting may add more, which wait.
static bool store_finished(Subproofs *subproofs, Error *error) {
    bool is_done = true;
    for (int i = 0; is_done && i < MAX_FINISHED_WINS && subproofs->finished_count > 0; i++) {
        DfpnQuery query = subproofs->finished[--subproofs->finished_count % MAX_FINISHED_WINS];
        is_done = query.plies != ANY_PLIES || store_win(subproofs, &query, false, error);
    }
    return is_done;
}

// The stored wins are the first to give way from now on. The costly ones keep their rank, so that
// little is lost with the store.
static void release_stored_wins(Subproofs *subproofs) {
    WinTable *wins = &subproofs->pool->shared.wins;
    if (subproofs->unreleased < wins->bucket_count * BUCKET_WINS / RELEASE_DIVISOR) {
        return;
    }
    subproofs->unreleased = 0;
    int costly = costly_effort(subproofs);
    for (WinSlot *slot = wins->slots; slot < wins->slots + wins->bucket_count * BUCKET_WINS;
         slot++) {
        StoredWin stored;
        uint64_t key = win_slot_read(slot, &stored);
        if (stored.effort > 1 && stored.effort < costly && store_has_key(subproofs->view, key)) {
            stored.effort = 1;
            win_slot_write(slot, key, stored);
        }
    }
}

void subproofs_store_if_due(Subproofs *subproofs, const DfpnQuery roots[2]) {
    SubproofKeeper *keeper = subproofs->keeper;
    if (!keeper || subproofs->pool->nodes < subproofs->due) {
        return;
    }
    uint32_t before = subproofs->stored_count;
    Error error;
    bool is_done = view_if_there(subproofs, &error) &&
                   store_replies_if_due(subproofs, roots, &error) &&
                   store_finished(subproofs, &error);
    if (subproofs->stored_count > before) {
        release_stored_wins(subproofs);
        ProofStore *store = is_done ? keeper->store(keeper, true, &error) : NULL;
        is_done =
            store && store_drop_subproofs(store, 0, &error) && view_again(subproofs, store, &error);
        subproofs->has_warned &= !is_done;
    }
    if (!is_done && !subproofs->has_warned) {
        keeper->warn(error.message);
        subproofs->has_warned = true;
    }
    set_due(subproofs);
}
