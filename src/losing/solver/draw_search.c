// An on-the-fly greatest fixed point, as in solving a safety game. Every position in the set is
// assumed to be held until it is refuted. Examining one adds the positions that it depends on: all
// of the attacker's moves, or one of the defender's. A refutation queues the positions that
// depended on the refuted one, to be examined again. When the queue is empty, the set is closed.
//
// Invariants:
// - A node counts as held from its `clock` on. Reaching it with a lower clock queues it again.
// - Every refutation is a proved win. Unlike df-pn, this search is therefore exact in both
//   directions, under the fifty-move rule and the game's repetitions.
#include "losing/solver/draw_search.h"

#include "base/array.h"

#define NO_PARENT UINT32_MAX

enum {
    NOT_NEEDED = INT8_MAX,
    // A df-pn search of this size keeps the defender from moves that lose at once.
    LOOKAHEAD_NODES = 200,
    // A high priority in the win table, as df-pn might not find these wins again.
    REFUTATION_EFFORT = 24,
};

struct DrawNode {
    Win win;
    uint32_t first_parent;
    uint32_t next_queued;
    LosingMove move; // the defender's
    uint8_t clock;   // the lowest at which it counts as held, or NOT_NEEDED
    bool is_refuted; // at clocks up to the limit of `win`
    bool is_queued;
};

// An entry in a node's list of the nodes that depend on it.
struct DrawParent {
    uint32_t number;
    uint32_t next;
};

typedef struct DrawChild {
    Ruling ruling;
    bool is_in_set;
} DrawChild;

static Goal goal_of(const DrawSearch *search) {
    return (Goal){opponent_of(search->attacker), false};
}

void draw_search_free(DrawSearch *search) {
    proof_index_free(&search->index);
    free(search->nodes);
    free(search->parents);
    memset(search, 0, sizeof *search);
}

// New positions go to the back, so that they are met with low clocks first.
static void enqueue(DrawSearch *search, uint32_t number, bool at_front) {
    DrawNode *nodes = search->nodes;
    if (nodes[number].is_queued) {
        return;
    }
    nodes[number].is_queued = true;
    nodes[number].next_queued = at_front ? search->first_queued : NO_PROOF_NODE;
    if (search->first_queued == NO_PROOF_NODE) {
        search->first_queued = search->last_queued = number;
    } else if (at_front) {
        search->first_queued = number;
    } else {
        search->last_queued = nodes[search->last_queued].next_queued = number;
    }
}

// Adds the position to the set, or lowers the clock from which it must be held.
static bool require(DrawSearch *search, const LosingBoard *board, int clock, uint32_t *number) {
    uint32_t count = search->index.count;
    if (!ARRAY_RESERVE(search->nodes, search->node_capacity, count + 1)) {
        return FAIL_MEMORY(search->error);
    }
    DrawNode *nodes = search->nodes;
    if (!proof_index_add(&search->index, board, goal_of(search), number, search->error)) {
        return false;
    }
    if (*number == count) {
        nodes[count] = (DrawNode){.first_parent = NO_PARENT, .clock = NOT_NEEDED};
    }
    if (clock < nodes[*number].clock) {
        nodes[*number].clock = (uint8_t)clock;
        enqueue(search, *number, false);
    }
    return true;
}

// Makes a node depend on the position after one of its moves.
static bool depend_on(DrawSearch *search, uint32_t number, const DfpnQuery *query,
                      LosingMove move) {
    if (!ARRAY_RESERVE(search->parents, search->parent_capacity, search->parent_count + 1)) {
        return FAIL_MEMORY(search->error);
    }
    LosingBoard next = losing_board_after(&query->board, move);
    uint32_t needed;
    if (!require(search, &next, clock_after(&query->board, move, query->clock), &needed)) {
        return false;
    }
    search->parents[search->parent_count] =
        (DrawParent){number, search->nodes[needed].first_parent};
    search->nodes[needed].first_parent = (uint32_t)search->parent_count++;
    return true;
}

static void refute(DrawSearch *search, uint32_t number, const LosingBoard *board, Win win) {
    DrawNode *node = &search->nodes[number];
    win_table_store(&search->pool->shared.wins, losing_key(board),
                    (StoredWin){win, search->attacker, REFUTATION_EFFORT});
    for (uint32_t i = node->first_parent; i != NO_PARENT; i = search->parents[i].next) {
        enqueue(search, search->parents[i].number, true);
    }
    node->win = win;
    node->is_refuted = true;
    node->clock = NOT_NEEDED;
    node->first_parent = NO_PARENT;
}

static bool probe_child(const DrawSearch *search, const DfpnQuery *query, LosingMove move,
                        DrawChild *child) {
    LosingBoard next = losing_board_after(&query->board, move);
    int clock = clock_after(&query->board, move, query->clock);
    uint32_t number = proof_index_find(&search->index, &next, goal_of(search));
    const DrawNode *node = number == NO_PROOF_NODE ? NULL : &search->nodes[number];
    search->pool->nodes++;
    *child = (DrawChild){{FATE_OPEN}, node && node->clock != NOT_NEEDED};
    if (node && node->is_refuted && clock <= node->win.limit) {
        child->ruling = (Ruling){FATE_WON, node->win};
        return true;
    }
    return dfpn_pool_decide(search->pool, &next, clock, search->attacker, &child->ruling,
                            search->error);
}

static bool examine_attacks(DrawSearch *search, uint32_t number, const DfpnQuery *query) {
    LosingMoves list;
    losing_list_moves(&query->board, &list);
    int open_count = 0;
    for (int i = 0; i < list.count; i++) {
        DrawChild child;
        if (!probe_child(search, query, list.moves[i], &child)) {
            return false;
        }
        if (child.ruling.fate == FATE_WON) {
            refute(search, number, &query->board,
                   win_before(&query->board, list.moves[i], child.ruling.win));
            return true;
        }
        list.moves[open_count] = list.moves[i];
        open_count += child.ruling.fate == FATE_OPEN;
    }
    for (int i = 0; i < open_count; i++) {
        if (!depend_on(search, number, query, list.moves[i])) {
            return false;
        }
    }
    return true;
}

// Picks among defences that all lead to new positions.
static bool choose_by_lookahead(DrawSearch *search, uint32_t number, const DfpnQuery *query,
                                const LosingMoves *open) {
    DfpnResult lookahead = {{1, 1}};
    if (open->count > 1 &&
        !dfpn_pool_search(search->pool, query, LOOKAHEAD_NODES, &lookahead, search->error)) {
        return false;
    }
    if (lookahead.numbers.delta == 0) {
        refute(search, number, &query->board, lookahead.win);
        return true;
    }
    LosingMove move = losing_moves_have(open, lookahead.move) ? lookahead.move : open->moves[0];
    search->nodes[number].move = move;
    return depend_on(search, number, query, move);
}

// Prefers a move that is known to be safe, and then one that adds nothing to the set.
static bool examine_defences(DrawSearch *search, uint32_t number, const DfpnQuery *query) {
    LosingMoves list;
    losing_list_moves(&query->board, &list);
    Win win = {.limit = LAST_CLOCK};
    LosingMove into_set = 0;
    int open_count = 0;
    for (int i = 0; i < list.count; i++) {
        LosingMove move = list.moves[i];
        DrawChild child;
        if (!probe_child(search, query, move, &child)) {
            return false;
        }
        if (child.ruling.fate == FATE_HELD) {
            search->nodes[number].move = move;
            return true;
        }
        if (child.ruling.fate == FATE_WON) {
            win = win_against_both(win, win_before(&query->board, move, child.ruling.win));
        } else {
            list.moves[open_count++] = move;
            into_set = child.is_in_set && !into_set ? move : into_set;
        }
    }
    list.count = open_count;
    if (open_count == 0) {
        refute(search, number, &query->board, win);
        return true;
    }
    search->nodes[number].move = into_set;
    return into_set ? depend_on(search, number, query, into_set)
                    : choose_by_lookahead(search, number, query, &list);
}

static bool examine_next(DrawSearch *search) {
    uint32_t number = search->first_queued;
    DrawNode *node = &search->nodes[number];
    search->first_queued = node->next_queued;
    node->is_queued = false;
    if (node->clock == NOT_NEEDED) {
        return true;
    }
    DfpnQuery query = {proof_index_board(&search->index, number), node->clock, search->attacker,
                       ANY_PLIES};
    return query.board.side == search->attacker ? examine_attacks(search, number, &query)
                                                : examine_defences(search, number, &query);
}

static size_t bytes_of(const DrawSearch *search) {
    return search->index.count * (sizeof(ProofKey) + sizeof(DrawNode)) +
           search->index.slot_count * sizeof *search->index.slots +
           search->parent_count * sizeof(DrawParent);
}

static bool is_root_refuted(const DrawSearch *search, const DfpnQuery *query) {
    return search->nodes->is_refuted && query->clock <= search->nodes->win.limit;
}

bool draw_search_run(DrawSearch *search, DfpnPool *pool, const DfpnQuery *query, uint64_t max_nodes,
                     size_t max_bytes, DrawSearchEnd *end, Error *error) {
    draw_search_free(search);
    *search = (DrawSearch){pool, query->attacker, .first_queued = NO_PROOF_NODE, .error = error};
    uint64_t first_node = pool->nodes;
    uint32_t root;
    if (!require(search, &query->board, query->clock, &root)) {
        return false;
    }
    *end = DRAW_SEARCH_HELD;
    while (search->first_queued != NO_PROOF_NODE && *end == DRAW_SEARCH_HELD) {
        if (!examine_next(search)) {
            return false;
        }
        if (is_root_refuted(search, query)) {
            *end = DRAW_SEARCH_REFUTED;
        } else if (bytes_of(search) > max_bytes || search->parent_count > INT32_MAX) {
            *end = DRAW_SEARCH_OUT_OF_MEMORY;
        } else if (pool->nodes - first_node > max_nodes || dfpn_pool_must_stop(pool)) {
            *end = DRAW_SEARCH_OUT_OF_NODES;
        } else if (search->nodes[root].clock > query->clock &&
                   !require(search, &query->board, query->clock, &root)) {
            return false;
        }
    }
    if (*end != DRAW_SEARCH_HELD) {
        draw_search_free(search);
    }
    return true;
}

LosingMove draw_search_move(const DrawSearch *search, const LosingBoard *board, int clock) {
    uint32_t number = proof_index_find(&search->index, board, (Goal){board->side, false});
    return number != NO_PROOF_NODE && search->nodes[number].clock <= clock
               ? search->nodes[number].move
               : 0;
}
