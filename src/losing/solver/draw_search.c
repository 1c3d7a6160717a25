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
    NODES_PER_ROUND = 1 << 20,
};

struct DrawNode {
    Win win;
    uint32_t first_parent;
    uint32_t next_queued;
    uint32_t origin; // with `arrival`, see DrawRecord
    LosingMove arrival;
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
    *search = (DrawSearch){.spent = search->spent};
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
    uint32_t count = search->index.count;
    uint32_t needed;
    if (!require(search, &next, clock_after(&query->board, move, query->clock), &needed)) {
        return false;
    }
    if (needed == count) {
        search->nodes[needed].origin = number;
        search->nodes[needed].arrival = move;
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
            bool is_restored = search->is_unlinked && move == search->nodes[number].move;
            into_set = child.is_in_set && (!into_set || is_restored) ? move : into_set;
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

static bool examine(DrawSearch *search, uint32_t number) {
    int clock = search->nodes[number].clock;
    if (clock == NOT_NEEDED) {
        return true;
    }
    DfpnQuery query = {proof_index_board(&search->index, number), clock, search->attacker,
                       ANY_PLIES};
    search->examined = number;
    bool went_well = query.board.side == search->attacker
                         ? examine_attacks(search, number, &query)
                         : examine_defences(search, number, &query);
    search->examined = NO_PROOF_NODE;
    return went_well;
}

static bool examine_next(DrawSearch *search) {
    uint32_t number = search->first_queued;
    search->first_queued = search->nodes[number].next_queued;
    search->nodes[number].is_queued = false;
    return examine(search, number);
}

// A restored node finds again what it depends on, so nothing in a checkpoint is taken on trust but
// its wins. The probes were counted when they were first made.
static bool link_restored(DrawSearch *search) {
    uint64_t nodes = search->pool->nodes;
    for (uint32_t number = 0, count = search->index.count; number < count; number++) {
        if (!search->nodes[number].is_queued && !examine(search, number)) {
            return false;
        }
        search->pool->nodes = nodes;
        if (stop_is_due(search->pool->stop)) {
            return true;
        }
    }
    search->is_unlinked = false;
    return true;
}

static size_t bytes_of(const DrawSearch *search) {
    return search->index.count * (sizeof(ProofKey) + sizeof(DrawNode)) +
           search->index.slot_count * sizeof *search->index.slots +
           search->parent_count * sizeof(DrawParent);
}

bool draw_search_may_fit(uint64_t count, size_t bytes) {
    // The last node that is examined may take the set past its limit.
    size_t each = sizeof(ProofKey) + sizeof(DrawNode);
    return count <= bytes / each + MAX_LOSING_MOVES;
}

static bool is_root_refuted(const DrawSearch *search, const DfpnQuery *query) {
    return search->nodes->is_refuted && query->clock <= search->nodes->win.limit;
}

static void begin_try(DrawSearch *search, Color attacker) {
    search->attacker = attacker;
    search->first_queued = search->examined = NO_PROOF_NODE;
    search->try_end = search->try_end ? search->try_end : 2 * search->spent + FIRST_DRAW_NODES;
}

// Examines nodes until the queue is empty, the root is refuted or a limit is reached.
static bool work(DrawSearch *search, const DfpnQuery *query, uint64_t last_node, size_t max_bytes,
                 DrawSearchEnd *end) {
    DfpnPool *pool = search->pool;
    uint64_t round_end = pool->nodes + NODES_PER_ROUND;
    *end = DRAW_SEARCH_REFUTED;
    for (bool may_stop = false; !search->index.count || !is_root_refuted(search, query);
         may_stop = true) {
        if ((!search->index.count || search->nodes->clock > query->clock) &&
            !require(search, &query->board, query->clock, &(uint32_t){0})) {
            return false;
        }
        bool is_too_large = bytes_of(search) > max_bytes || search->parent_count > INT32_MAX;
        if (search->first_queued == NO_PROOF_NODE || is_too_large ||
            (may_stop && (search->spent > last_node || dfpn_pool_must_stop(pool)))) {
            *end = search->first_queued == NO_PROOF_NODE ? DRAW_SEARCH_HELD
                   : is_too_large                        ? DRAW_SEARCH_OUT_OF_MEMORY
                                                         : DRAW_SEARCH_OUT_OF_NODES;
            return true;
        }
        uint64_t before = pool->nodes;
        if (!examine_next(search)) {
            return false;
        }
        search->spent += pool->nodes - before;
        if (pool->nodes >= round_end && pool->between_rounds) {
            pool->between_rounds(pool->context);
            round_end = pool->nodes + NODES_PER_ROUND;
        }
    }
    return true;
}

bool draw_search_run(DrawSearch *search, DfpnPool *pool, const DfpnQuery *query, uint64_t max_nodes,
                     size_t max_bytes, DrawSearchEnd *end, Error *error) {
    search->pool = pool;
    search->error = error;
    if (search->index.count == 0) {
        begin_try(search, query->attacker);
    }
    *end = DRAW_SEARCH_OUT_OF_NODES;
    if (search->is_unlinked && !link_restored(search)) {
        return false;
    }
    uint64_t last_node =
        (uint64_t)min_int64((int64_t)(search->spent + max_nodes), (int64_t)search->try_end);
    if (!search->is_unlinked && !work(search, query, last_node, max_bytes, end)) {
        return false;
    }
    bool goes_on = *end == DRAW_SEARCH_OUT_OF_NODES && search->spent <= search->try_end;
    if (*end != DRAW_SEARCH_HELD && !goes_on) {
        draw_search_free(search);
    }
    return true;
}

DrawRecord draw_search_record(const DrawSearch *search, uint32_t number) {
    const DrawNode *node = &search->nodes[number];
    return (DrawRecord){node->origin,
                        node->arrival,
                        node->move,
                        node->win,
                        node->clock,
                        node->is_refuted,
                        node->is_queued || number == search->examined};
}

// The position is reached by a legal move, so it is one that the search can work on.
static bool find_restored_board(const DrawSearch *search, DrawRecord record, LosingBoard *board) {
    if (record.origin >= search->index.count) {
        return false;
    }
    LosingBoard origin = proof_index_board(&search->index, record.origin);
    LosingMoves legal;
    losing_list_moves(&origin, &legal);
    if (losing_waiting_side_has_won(&origin) || !losing_moves_have(&legal, record.arrival)) {
        return false;
    }
    *board = losing_board_after(&origin, record.arrival);
    return true;
}

bool draw_search_restore(DrawSearch *search, const DfpnQuery *query, DrawRecord record,
                         Error *error) {
    uint32_t count = search->index.count;
    LosingBoard board = query->board;
    search->error = error;
    search->is_unlinked = true;
    if (count == 0) {
        begin_try(search, query->attacker);
    }
    uint32_t number = NO_PROOF_NODE;
    bool is_sound = (count == 0 || find_restored_board(search, record, &board)) &&
                    (record.clock < LAST_CLOCK || record.clock == NOT_NEEDED);
    if (is_sound && !require(search, &board, NOT_NEEDED, &number)) {
        return false;
    }
    if (number != count) {
        return FAIL(error, "the checkpoint is corrupt: its draw search makes no sense");
    }
    search->nodes[number] = (DrawNode){.win = record.win,
                                       .first_parent = NO_PARENT,
                                       .origin = record.origin,
                                       .arrival = record.arrival,
                                       .move = record.move,
                                       .clock = record.clock,
                                       .is_refuted = record.is_refuted};
    if (record.is_due) {
        enqueue(search, number, false);
    }
    return true;
}

LosingMove draw_search_move(const DrawSearch *search, const LosingBoard *board, int clock) {
    uint32_t number = proof_index_find(&search->index, board, (Goal){board->side, false});
    return number != NO_PROOF_NODE && search->nodes[number].clock <= clock
               ? search->nodes[number].move
               : 0;
}
