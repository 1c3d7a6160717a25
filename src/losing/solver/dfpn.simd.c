// Depth-first proof-number search (df-pn; Nagai, 2002), with the 1 + epsilon trick (Pawlewicz and
// Lew, 2007) and virtual proof numbers for threads.
//
// A position's proof number estimates the work left to prove that the attacker wins, and its
// disproof number the work to show that it does not. They are kept in negamax form, as phi and
// delta of the side to move: phi is the least delta of the children, and delta the sum of their
// phis. The search descends into the child with the least delta, and stays there until its numbers
// pass thresholds, at which another child would be the most proving.
//
// Invariants:
// - Numbers live on the edges of the graph and only steer, so any node may be thrown away.
// - A win is exact. It comes from the rules, the oracle or won children, carries the clocks for
//   which it holds, and is kept apart in the win table.
// - A repetition on the path counts as a disproof. As no disproof is ever reported as a verdict,
//   the graph-history interaction cannot make a false one; draws are for the draw search to prove.
//
// With plainer estimates for all three, two-level search (PN2) took 1.4 times as long and
// best-first search 2.6 times, on 1. e3 Na6, g6, Nf6 and h6.
#include "losing/solver/expand.h"

// Covers the rounding in a sum of floats.
#define SLACK 1.001F

// The store may be slow to answer, so away from the root it is asked only about positions that
// have cost so many nodes.
enum { STORE_WORK = 1024, STORE_WORK_AGAIN = 1 << 17, STORE_DEPTH = 2 };

// A defence is a killer once it has cost so many nodes, and less work sets no floor to a proof
// number.
enum { KILLER_WORK = 160, FLOOR_WORK = 80 };

// What a node's edges add up to.
typedef struct Selection {
    ProofNumbers numbers;
    int best; // the most proving child
    Edge best_edge;
    float second_delta;
} Selection;

static bool is_repetition(const DfpnFrame *frame) {
    const DfpnFrame *earlier = frame->parent;
    for (int back = 1; earlier && back <= frame->query.clock; back++) {
        if (earlier->key == frame->key) {
            return true;
        }
        earlier = earlier->parent;
    }
    return false;
}

// Whether the ruling ends the search of a position.
ALWAYS_INLINE bool is_settled_by(Ruling ruling, const DfpnQuery *query, DfpnResult *result) {
    bool is_won = ruling.fate == FATE_WON && ruling.win.plies <= query->plies;
    *result = is_won ? dfpn_proved(query, ruling.win) : disproved(query);
    return is_won || ruling.fate == FATE_HELD;
}

// A failure ends the search too.
static bool is_settled_by_oracle(DfpnWorker *worker, const DfpnQuery *query, bool asks_store,
                                 DfpnResult *result) {
    Oracle oracle = worker->shared->oracle;
    oracle.stored = asks_store ? oracle.stored : NULL;
    Ruling ruling;
    if (oracle_decide(&oracle, &worker->shared->repeats, &query->board, query->clock,
                      query->attacker, &ruling, &worker->error)) {
        return is_settled_by(ruling, query, result);
    }
    worker->has_failed = true;
    worker->node_limit = 0;
    *result = (DfpnResult){{1, 1}};
    return true;
}

// By the win table, the oracle or the path.
ALWAYS_INLINE bool is_known(DfpnWorker *worker, const DfpnFrame *frame, bool asks_store,
                            DfpnResult *result) {
    const DfpnShared *shared = worker->shared;
    const DfpnQuery *query = &frame->query;
    Ruling ruling = win_table_decide(&shared->wins, frame->key, query->clock, query->attacker);
    bool asks_oracle = ruling.fate == FATE_OPEN &&
                       ((asks_store && shared->oracle.stored) ||
                        oracle_may_decide(&shared->oracle, &shared->repeats, &query->board));
    return (asks_oracle ? is_settled_by_oracle(worker, query, asks_store, result)
                        : is_settled_by(ruling, query, result)) ||
           frame->depth >= MAX_DFPN_DEPTH || is_repetition(frame);
}

// Virtual proof numbers: a child that other threads are in looks worse. All defences must be
// refuted, so threads part more readily there.
ALWAYS_INLINE Selection select_child(const DfpnQuery *query, const Node *node) {
    uint32_t penalty = attacker_moves(query) ? NUMBER_DOUBLED / 4 : NUMBER_DOUBLED;
    uint64_t best = UINT64_MAX;
    uint64_t second = UINT64_MAX;
    uint32_t least = UINT32_MAX;
    float sum = 0;
    for (int i = 0, count = node_count(node); i < count; i++) {
        Edge edge = atomic_load_explicit(&node->edges[i], memory_order_acquire);
        uint32_t delta = edge_packed_delta(edge);
        uint64_t rank = (uint64_t)(delta + edge_visitors(edge) * penalty) << NODE_COUNT_BITS | i;
        uint64_t worse = rank < best ? best : rank;
        second = worse < second ? worse : second;
        best = rank < best ? rank : best;
        least = delta < least ? delta : least;
        sum += edge_numbers(edge).phi;
    }
    uint64_t second_delta = second >> NODE_COUNT_BITS;
    return (Selection){
        {number_unpack(least), least == 0 ? INFINITY : smaller(sum, LARGEST_NUMBER)},
        (int)(best & NO_EDGE),
        atomic_load_explicit(&node->edges[best & NO_EDGE], memory_order_relaxed),
        second_delta < number_pack(INFINITY) ? number_unpack((uint32_t)second_delta) : INFINITY,
    };
}

static DfpnResult leave(DfpnWorker *worker, const DfpnFrame *frame, Node *node,
                        const Selection *selection, uint64_t work) {
    work += node_work(node);
    bool attacks = attacker_moves(&frame->query);
    if (!has_attacker_won(&frame->query, selection->numbers)) {
        node_set_work(node, work);
        LosingMove move = edge_move(selection->best_edge);
        if (!attacks && work >= KILLER_WORK) {
            killers_store(&worker->killers[attacks], &frame->query.board, move);
        }
        return (DfpnResult){selection->numbers, .move = move};
    }
    Win win = atomic_load_explicit(&node->win, memory_order_relaxed);
    if (attacks) {
        killers_store(&worker->killers[attacks], &frame->query.board, win.move);
    }
    uint16_t effort = (uint16_t)(1 + bb_last(work + 1));
    win_table_store(&worker->shared->wins, frame->key,
                    (StoredWin){win, frame->query.attacker, effort});
    if (worker->shared->on_win) {
        worker->shared->on_win(worker->shared->context, &frame->query, frame->key, win);
    }
    node_set_work(node, 0); // so that garbage collection takes it
    return dfpn_proved(&frame->query, win);
}

// Changes the count of visitors and, unless another thread has settled the move, its numbers.
static void update_edge(_Atomic Edge *edge, int arrivals, const ProofNumbers *numbers) {
    Edge old = atomic_load_explicit(edge, memory_order_relaxed);
    Edge changed;
    do {
        int visitors = (int)edge_visitors(old);
        int change = max_int(0, min_int(visitors + arrivals, MAX_EDGE_VISITORS)) - visitors;
        changed = (old & ~(Edge)EDGE_UNTRIED) + (Edge)((int64_t)change * EDGE_VISITOR);
        if (numbers && !numbers_are_settled(edge_numbers(old))) {
            changed = edge_with(changed, *numbers);
        }
    } while (!atomic_compare_exchange_weak(edge, &old, changed));
}

static DfpnResult search_line(DfpnWorker *worker, ForcedLine *line, const DfpnFrame *parent,
                              Visit visit);

// The child's thresholds are never below its own numbers, so that the search always gets on.
static void search_child(DfpnWorker *worker, const DfpnFrame *frame, Node *node,
                         const Selection *selection, ProofNumbers thresholds) {
    ProofNumbers child = edge_numbers(selection->best_edge);
    float patience =
        attacker_moves(&frame->query) ? SEARCH.attack_patience : SEARCH.defence_patience;
    float delta = smaller(thresholds.phi, selection->second_delta * doubled(patience));
    ProofNumbers next = {thresholds.delta * SLACK - selection->numbers.delta + child.phi,
                         larger(delta, child.delta * SLACK)};
    LosingMove move = edge_move(selection->best_edge);
    _Atomic Edge *edge = &node->edges[selection->best];
    if (worker->is_parallel) {
        update_edge(edge, 1, NULL);
    }
    ForcedLine line;
    query_play(&frame->query, move, &line.end);
    DfpnResult after = search_line(worker, &line, frame,
                                   (Visit){next, child, selection->best_edge & EDGE_UNTRIED});
    if (has_attacker_won(&frame->query, numbers_swapped(after.numbers))) {
        dfpn_note_win(&frame->query, node, move, after.win);
    }
    if (worker->is_parallel) {
        update_edge(edge, -1, &after.numbers);
    } else {
        atomic_store_explicit(edge, edge_with(move, after.numbers), memory_order_relaxed);
    }
}

// The store is asked as a position's work passes STORE_WORK, and seldom afterwards, for the sake of
// a search that was resumed with newer proofs.
ALWAYS_INLINE uint64_t store_delay(uint32_t work) {
    uint32_t period = work < STORE_WORK ? STORE_WORK : STORE_WORK_AGAIN;
    return period - work % period;
}

// Nagai's MID: stays below a position until one of its numbers reaches its threshold.
static DfpnResult search_node(DfpnWorker *worker, const DfpnFrame *frame, int moves,
                              const Visit *visit) {
    const Graph *graph = &worker->shared->graph;
    uint64_t key = query_key(&frame->query, frame->key);
    prefetch_look_ups(worker->shared, &frame->query, frame->key);
    uint64_t nodes_before = worker->nodes++;
    // The look-ups of a first visit mostly miss the cache and find nothing, so the network runs
    // while they wait.
    bool is_assessed =
        visit->is_first && !oracle_has_table(&worker->shared->oracle, &frame->query.board);
    Assessment assessment = is_assessed ? assess(worker, &frame->query, moves) : (Assessment){0};
    DfpnResult result;
    if (is_known(worker, frame, frame->depth <= STORE_DEPTH, &result)) {
        return result;
    }
    Node *node = graph_find(graph, key);
    if (!node) {
        assessment = is_assessed ? assessment : assess(worker, &frame->query, moves);
        node = expand(worker, &frame->query, key, moves, &assessment, visit, &result.numbers);
    }
    if (!node) {
        return (DfpnResult){result.numbers};
    }
    // The count of nodes at which this visit asks the store, if it lasts so long.
    uint64_t store_due =
        worker->shared->oracle.stored ? nodes_before + store_delay(node_work(node)) : UINT64_MAX;
    for (;;) {
        if (worker->nodes >= store_due) {
            store_due = UINT64_MAX;
            if (is_settled_by_oracle(worker, &frame->query, true, &result)) {
                return result;
            }
        }
        Selection selection = select_child(&frame->query, node);
        uint64_t work = node_work(node) + worker->nodes - nodes_before;
        if (attacker_moves(&frame->query) && work > FLOOR_WORK && selection.numbers.phi != 0) {
            selection.numbers.phi = larger(selection.numbers.phi, least_proof_number(work));
        }
        if (numbers_reach(selection.numbers, visit->thresholds) ||
            worker->nodes >= worker->node_limit) {
            return leave(worker, frame, node, &selection, worker->nodes - nodes_before);
        }
        search_child(worker, frame, node, &selection, visit->thresholds);
    }
}

ALWAYS_INLINE DfpnFrame frame_at_end(const ForcedLine *line, const DfpnFrame *parent) {
    return (DfpnFrame){line->end, losing_key(&line->end.board), parent,
                       parent ? parent->depth + 1 : 0};
}

// Where a line enters an ending, that ending's table would have saved all nodes but one.
static void credit_ending(const DfpnShared *shared, const DfpnFrame *frame, uint64_t nodes) {
    const LosingBoard *board = &frame->query.board;
    const LosingBoard *before = frame->parent ? &frame->parent->query.board : NULL;
    if (!before || bb_count(losing_occupied(before)) != bb_count(losing_occupied(board)) ||
        bb_count(before->men.pawns) != bb_count(board->men.pawns)) {
        Ending ending = ending_of_board(board);
        atomic_fetch_add_explicit(&shared->ending_nodes[ending_number(&ending)], nodes - 1,
                                  memory_order_relaxed);
    }
}

static DfpnResult search_line(DfpnWorker *worker, ForcedLine *line, const DfpnFrame *parent,
                              Visit visit) {
    play_forced_line(line);
    DfpnResult result;
    if (!is_terminal(line, &result)) {
        DfpnFrame frame = frame_at_end(line, parent);
        uint64_t nodes_before = worker->nodes;
        if (line->plies % 2) {
            visit = (Visit){numbers_swapped(visit.thresholds), numbers_swapped(visit.expected),
                            visit.is_first};
        }
        result = search_node(worker, &frame, line->move_count, &visit);
        if (bb_count(losing_occupied(&frame.query.board)) <= MAX_TABLE_MEN &&
            worker->shared->ending_nodes && worker->nodes > nodes_before + 1) {
            credit_ending(worker->shared, &frame, worker->nodes - nodes_before);
        }
    }
    return forced_line_back_up(line, result);
}

DfpnResult SIMD_NAME(dfpn_search)(DfpnWorker *worker, const DfpnQuery *query) {
    return search_line(worker, &(ForcedLine){*query}, NULL, (Visit){{INFINITY, INFINITY}, {4, 4}});
}

bool SIMD_NAME(dfpn_play_forced_line)(ForcedLine *line) {
    play_forced_line(line);
    return !is_terminal(line, &(DfpnResult){0});
}

bool SIMD_NAME(dfpn_enter)(DfpnWorker *worker, ForcedLine *line, const DfpnFrame *parent,
                           DfpnFrame *frame, DfpnResult *result) {
    play_forced_line(line);
    *frame = frame_at_end(line, parent);
    return !is_terminal(line, result) && !is_known(worker, frame, true, result);
}

ProofNumbers SIMD_NAME(dfpn_node_numbers)(const DfpnQuery *query, const Node *node) {
    return select_child(query, node).numbers;
}

DfpnResult SIMD_NAME(dfpn_leave)(DfpnWorker *worker, const DfpnFrame *frame, Node *node,
                                 uint64_t work) {
    Selection selection = select_child(&frame->query, node);
    return leave(worker, frame, node, &selection, work);
}
