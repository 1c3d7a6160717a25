#include "losing/solver/top.h"

#include "core/limits.h"
#include "losing/solver/trail.h"

// An errand is small beside all before it, so that little is lost if it was the wrong one.
enum { FIRST_ERRAND_NODES = 1 << 14, SEARCH_PARTS = 512, LARGEST_ERRAND_NODES = 1 << 19 };

// A longer win was harder to find, as a rule.
enum { PLIES_PER_EFFORT = 4 };

typedef struct Assignment {
    uint64_t key;           // of the errand's question; 0 while there is none
    uint64_t cancellations; // after each, another worker may have this number
    Trail trail;
} Assignment;

struct Top {
    DfpnPool *pool;
    const DfpnQuery *roots;
    DfpnResult *standings;
    uint64_t nodes[2];
    int worker_count;
    Assignment assignments[MAX_WORKERS];
    Footprints footprints;
    HintLog hint_log;
};

Top *top_new(DfpnPool *pool, const DfpnQuery roots[2], DfpnResult standings[2], Error *error) {
    Top *top = calloc(1, sizeof *top);
    if (!top) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    top->pool = pool;
    top->roots = roots;
    top->standings = standings;
    return top;
}

void top_free(Top *top) {
    free(top);
}

uint64_t top_nodes(const Top *top, Color attacker) {
    return top->nodes[attacker];
}

// Workers know nothing of the game's past, so they get no position where it may still matter.
static bool depends_on_past(const Top *top, const DfpnQuery *query) {
    return repeats_are_near(&top->pool->shared.repeats, &query->board);
}

static bool is_unassigned(const void *context, const DfpnQuery *query) {
    const Top *top = context;
    uint64_t key = query_full_key(query);
    for (int i = 0; i < top->worker_count; i++) {
        if (top->assignments[i].key == key) {
            return false;
        }
    }
    return true;
}

static bool is_for_worker(const void *top, const DfpnQuery *query) {
    return !depends_on_past(top, query) && is_unassigned(top, query);
}

static Scout scout_for(Top *top, int worker) {
    return (Scout){top->pool->workers, &top->footprints, (uint16_t)(worker + 1), is_for_worker,
                   top};
}

static HintChannel channel_to(Top *top, int worker) {
    return (HintChannel){top->pool, &top->hint_log,
                         top->assignments[worker].cancellations * MAX_WORKERS + (uint64_t)worker,
                         true};
}

static uint64_t errand_nodes(const DfpnPool *pool, int threads) {
    int64_t nodes = FIRST_ERRAND_NODES + (int64_t)pool->nodes / SEARCH_PARTS;
    nodes = min_int64(nodes, LARGEST_ERRAND_NODES) * threads;
    return (uint64_t)max_int64(min_int64(nodes, (int64_t)(pool->node_limit - pool->nodes)), 1);
}

bool top_assign(Top *top, Color attacker, int worker, int threads, Errand *errand) {
    Trail *trail = &top->assignments[worker].trail;
    Scout scout = scout_for(top, worker);
    if (trail_find(&scout, &top->roots[attacker], trail, &top->standings[attacker]) !=
        TRAIL_FOUND) {
        return false;
    }
    top->worker_count = max_int(top->worker_count, worker + 1);
    top->assignments[worker].key = query_full_key(&trail->end);
    *errand =
        (Errand){trail->end, top->pool->shared.oracle.table_men, errand_nodes(top->pool, threads)};
    errand->hints = hints_gather(channel_to(top, worker), &trail->end, errand->nodes);
    return true;
}

void top_cancel(Top *top, int worker) {
    top->assignments[worker].key = 0;
    top->assignments[worker].cancellations++;
}

static Win win_of_case(const Proof *proof, uint32_t number) {
    const ProofNode *node = &proof->nodes[number];
    return (Win){proof_move(proof, number), node->limit, min_int(node->plies, MAX_WIN_PLIES)};
}

// Of two wins the shorter stays, so that moves from several proofs cannot form a cycle.
static void learn_wins(WinTable *wins, const Proof *proof, Color winner) {
    for (uint32_t number = 0; number < proof->index.count; number++) {
        LosingBoard board = proof_index_board(&proof->index, number);
        if (proof->nodes[number].move_count == 0 || losing_count_moves(&board) == 1) {
            continue;
        }
        Win win = win_of_case(proof, number);
        uint64_t key = losing_key(&board);
        StoredWin old;
        if (!win_table_find(wins, key, &old) || win.plies < old.win.plies ||
            (win.plies == old.win.plies && win.limit > old.win.limit)) {
            win_table_store(wins, key, (StoredWin){win, winner, 1 + win.plies / PLIES_PER_EFFORT});
        }
    }
}

// The checker has seen to it that the proof has each position whose numbers say that it is won.
static DfpnResult standing_of(const DfpnQuery *query, ProofNumbers numbers, const Proof *proof) {
    if (!proof || !has_attacker_won(query, numbers)) {
        return (DfpnResult){numbers};
    }
    Goal goal = {query->attacker, true};
    return dfpn_proved(query,
                       win_of_case(proof, proof_index_find(&proof->index, &query->board, goal)));
}

static bool split(Top *top, int worker, const ErrandResult *result, const Proof *proof,
                  Error *error) {
    const DfpnQuery *query = &top->assignments[worker].trail.end;
    Node *node = dfpn_pool_add_node(top->pool, query, error);
    if (!node) {
        return false;
    }
    for (int i = 0; i < result->move_count; i++) {
        DfpnQuery next;
        query_play(query, edge_move(node->edges[i]), &next);
        trail_note_move(query, node, i, standing_of(&next, result->moves[i], proof));
    }
    node_set_work(node, MAX_NODE_WORK);
    Scout scout = scout_for(top, worker);
    trail_claim_node(&scout, node);
    return true;
}

static void back_up(Top *top, const Trail *trail, DfpnResult end, uint64_t nodes) {
    Color attacker = trail->end.attacker;
    DfpnResult *root = &top->standings[attacker];
    top->nodes[attacker] += nodes;
    if (!has_attacker_won(&top->roots[attacker], root->numbers)) {
        *root = trail_back_up(top->pool->workers, &top->roots[attacker], trail, end);
    }
}

static bool learn(Top *top, int worker, const ErrandResult *result, const Proof *proof,
                  Error *error) {
    const Trail *trail = &top->assignments[worker].trail;
    if (!hints_apply(channel_to(top, worker), &trail->end, result->hints, error) ||
        (result->move_count && !split(top, worker, result, proof, error))) {
        return false;
    }
    if (proof) {
        learn_wins(&top->pool->shared.wins, proof, trail->end.attacker);
    }
    top->pool->nodes += result->nodes;
    back_up(top, trail, standing_of(&trail->end, result->numbers, proof), result->nodes);
    return true;
}

bool top_accept(Top *top, int worker, ErrandResult *result, Error *error) {
    top->assignments[worker].key = 0;
    Proof *proof;
    bool is_accepted = errand_check(&top->assignments[worker].trail.end, result,
                                    top->pool->shared.oracle.tablebase, &proof, error) &&
                       learn(top, worker, result, proof, error);
    proof_free(proof);
    return is_accepted;
}

// Whether the most promising position is one that no worker may get.
static bool find_own_errand(Top *top, Color attacker, Trail *trail) {
    Scout scout = scout_for(top, MAX_WORKERS);
    scout.is_free = is_unassigned;
    return top->pool->shared.repeats.count &&
           trail_find(&scout, &top->roots[attacker], trail, &top->standings[attacker]) ==
               TRAIL_FOUND &&
           depends_on_past(top, &trail->end);
}

static bool run_own_errand(Top *top, const Trail *trail, Error *error) {
    DfpnPool *pool = top->pool;
    uint64_t before = pool->nodes;
    DfpnResult end;
    if (!dfpn_pool_search(pool, &trail->end, errand_nodes(pool, 1), &end, error)) {
        return false;
    }
    back_up(top, trail, end, pool->nodes - before);
    return true;
}

bool top_take_turn(Top *top, const Crew *crew, Color attacker, Error *error) {
    if (!dfpn_pool_make_room(top->pool, error)) {
        return false;
    }
    Trail trail;
    bool is_taken = find_own_errand(top, attacker, &trail)
                        ? run_own_errand(top, &trail, error)
                        : crew->exchange(crew->context, top, attacker, error);
    return is_taken && dfpn_pool_check_workers(top->pool, error);
}
