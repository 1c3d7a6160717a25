// A depth-limited AND/OR search over the ends of series. Both kinds of node try the same things,
// from cheap to dear: the rules, the transposition table and the exact endings; the mover's mates;
// killer series; ever wider samples of the ends; and then all of them.
//
// Invariants:
// - A node is decided by one end, or else only by a complete walk in which every end was decided.
// - Effort, order and estimates choose what is tried. They can only leave a node unknown.
//
// One unknown defence spoils a proof, so an AND node stops there. But the more work it has done,
// the more effort each further defence gets.
#include "series/solve/and_or.h"

#include <limits.h>

#include "series/ending/lone_king.h"
#include "series/solve/any_series.h"
#include "series/solve/waiver.h"

enum {
    FIRST_WIDTH = 2,
    WIDENING = 4,
    ENDS_PER_SAMPLED =
        256, // with fewer ends for each unit of width, all defences are tried at once
    ATTACKS_REPLAYED = 2,
    DEFENCES_REPLAYED = 8,
    LEAST_EFFORT = 64,
    MATE_OVERRUN = 4000, // a narrow beam is always finished
};

struct GoalEntry {
    uint64_t key;
    uint16_t met_by;          // the mate's series, or 0 if the goal is not known to be met
    uint16_t refuted_through; // a horizon
    uint16_t open_through;    // a horizon at which this effort settled nothing
    uint8_t effort_bits;
};

typedef struct GoalNode {
    GoalSearch *search;
    const SeriesState *start;
    MoveLine *line; // only at the root
    bool is_or;     // whether the side with the goal is to move
    uint64_t effort;
    uint64_t first_node;
    GoalResult result; // of the end that stopped the search, or else of all ends so far
    bool is_stopped;
} GoalNode;

static const GoalResult UNSETTLED = {TRI_UNKNOWN};
static const GoalResult REFUTED = {TRI_NO};

static GoalResult solve(GoalSearch *search, const SeriesState *start, uint64_t effort,
                        MoveLine *line);

bool goal_table_create(SeriesProver *prover, size_t bytes) {
    prover->entry_count = bytes / sizeof(GoalEntry);
    prover->entries = calloc(prover->entry_count, sizeof(GoalEntry));
    return prover->entries != NULL;
}

static uint64_t key_of(const GoalSearch *search, const SeriesState *start) {
    const SeriesBoard *board = &start->board;
    int clock = search->has_ten_series ? 1 + min_int(start->clock, TEN_SERIES + 1) : 0;
    uint64_t fields = (uint64_t)board->series << 32 | (uint64_t)board->played << 16 |
                      (uint64_t)clock << 3 | (uint64_t)search->goal.is_win << 2 |
                      (uint64_t)search->goal.side << 1 | board->side;
    return series_key(board) ^ random_mix(fields);
}

static GoalEntry *slot_of(const SeriesProver *prover, uint64_t key) {
    return &prover->entries[key_scale(key, prover->entry_count)];
}

static GoalEntry entry_of(const SeriesProver *prover, uint64_t key) {
    return slot_of(prover, key)->key == key ? *slot_of(prover, key) : (GoalEntry){key};
}

static int bits_of(uint64_t effort) {
    return 64 - __builtin_clzll(effort);
}

static GoalResult drawn(const GoalSearch *search, const SeriesBoard *board) {
    return search->goal.is_win ? REFUTED : (GoalResult){TRI_YES, board->series};
}

static GoalResult mated(const GoalSearch *search, Color winner, int series) {
    return winner == search->goal.side ? (GoalResult){TRI_YES, series} : REFUTED;
}

static bool has_ten_quiet_series(const GoalSearch *search, const SeriesState *start) {
    return search->has_ten_series && series_has_ten_quiet(start);
}

// Whether the rules alone give the node its result.
static bool judge_by_rules(GoalSearch *search, const SeriesState *start, GoalResult *result) {
    const SeriesBoard *board = &start->board;
    ChessMoves moves;
    series_chess_moves(board, &moves);
    Tristate has_move = legality_has_move(&search->worker->legality, board, &moves);
    budget_spend(&search->worker->budget, 1 + search->worker->legality.work);
    Color mating = search->goal.is_win ? search->goal.side : opponent_of(search->goal.side);
    if (has_move == TRI_UNKNOWN) {
        *result = UNSETTLED;
    } else if (has_move == TRI_NO && series_in_check(board, board->side)) {
        *result = mated(search, opponent_of(board->side), board->series - 1);
    } else if (has_move == TRI_NO || king_is_lone(board, mating) || series_is_dead(board) ||
               board->series > MAX_SERIES ||
               (has_ten_quiet_series(search, start) && !ten_series_is_waivable(board->rules))) {
        *result = drawn(search, board);
    } else {
        return false;
    }
    return true;
}

// Tables get about as many nodes as the rest of the search. Work on one that is broken off is lost,
// so the next attempt waits for twice the credit.
static Budget budget_for_tables(GoalSearch *search) {
    SeriesProver *prover = search->prover;
    const Budget *whole = &search->worker->budget;
    prover->ending_credit += (int64_t)(whole->nodes - prover->credited);
    uint64_t nodes =
        prover->ending_credit >= prover->ending_price ? (uint64_t)prover->ending_credit : 1;
    uint64_t left = search->max_nodes > whole->nodes ? search->max_nodes - whole->nodes : 1;
    return budget_share(whole->stop, nodes < left ? nodes : left, 1, whole->is_settled);
}

// For an exact ending in which the side with the men is to move.
static GoalResult judge_by_ending(GoalSearch *search, const SeriesState *start) {
    SeriesProver *prover = search->prover;
    const SeriesBoard *board = &start->board;
    int deadline = search->goal.is_win ? search->deadline : MAX_SERIES;
    Budget budget = budget_for_tables(search);
    EndingProbe probe = {board, start->clock, search->has_ten_series,
                         (deadline - board->series) / 2 + 1, &budget};
    series_worker_require(search->worker, ending_probe(&prover->endings, &probe));
    budget_spend(&search->worker->budget, (int)budget.nodes);
    prover->credited = search->worker->budget.nodes;
    prover->ending_credit -= (int64_t)budget.nodes;
    if (budget.is_spent && budget.max_nodes > 1) {
        prover->ending_price = 2 * (int64_t)budget.max_nodes;
    }
    search->wants_effort |= budget.is_spent;
    return probe.wins == TRI_YES ? mated(search, board->side, board->series + 2 * probe.wins_in - 2)
           : probe.wins == TRI_NO ? drawn(search, board)
                                  : UNSETTLED;
}

static uint64_t nodes_spent(const GoalNode *node) {
    return node->search->worker->budget.nodes - node->first_node;
}

static bool stop_at_mate(GoalNode *node, const MoveLine *mate) {
    const SeriesBoard *board = &node->start->board;
    node->result = mated(node->search, board->side, board->series);
    node->is_stopped = true;
    if (node->line) {
        *node->line = *mate;
    }
    return true;
}

static bool has_killer_mate(GoalNode *node) {
    const SeriesBoard *board = &node->start->board;
    MoveLine mate;
    return !king_is_lone(board, board->side) &&
           killers_refute(&node->search->prover->mates[board->series % KILLER_PLIES],
                          node->search->worker, board, &mate) &&
           stop_at_mate(node, &mate);
}

static MateVerdict find_mate(GoalNode *node, uint64_t effort) {
    SeriesProver *prover = node->search->prover;
    SeriesWorker *worker = node->search->worker;
    const SeriesBoard *board = &node->start->board;
    MateVerdict verdict = king_is_lone(board, board->side) ? MATE_NONE : MATE_UNKNOWN;
    uint64_t last_node = worker->budget.nodes + effort;
    MoveLine mate;
    mate_search_start(&prover->mate_search, &(MateBeamRequest){.start = board, .width = 1}, 1);
    uint64_t max_nodes = worker->budget.max_nodes;
    uint64_t limit = last_node + effort / 2 + MATE_OVERRUN;
    series_worker_limit(worker, limit < max_nodes ? limit : max_nodes);
    while (verdict == MATE_UNKNOWN && worker->budget.nodes < last_node &&
           !worker->budget.is_spent) {
        verdict = mate_search_step(&prover->mate_search, worker, &mate);
    }
    series_worker_limit(worker, max_nodes);
    if (verdict == MATE_FOUND) {
        killers_add(&prover->mates[board->series % KILLER_PLIES], &mate);
        stop_at_mate(node, &mate);
    }
    return verdict;
}

// With d series to go, an attack tries about the dth root of its effort in ends.
static uint64_t effort_for_end(const GoalNode *node) {
    if (!node->is_or) {
        return node->effort + nodes_spent(node) / 2;
    }
    int series = (node->search->horizon - node->start->board.series) / 2 + 1;
    uint64_t effort = node->effort >> (bits_of(node->effort) / series + 1);
    return effort > LEAST_EFFORT ? effort : LEAST_EFFORT;
}

// Takes an end into the node's result. Returns whether its series is now the one to report.
static bool weigh_end(GoalNode *node, const SeriesState *end) {
    GoalResult result = solve(node->search, end, effort_for_end(node), NULL);
    bool is_longest = !node->is_or && result.mate_series > node->result.mate_series;
    // An attack that the budget cuts short had an answer to everything, and goes first next time.
    node->is_stopped = node->is_or
                           ? result.is_met == TRI_YES || node->search->worker->budget.is_spent
                           : result.is_met != TRI_YES;
    if (node->is_stopped || is_longest || result.is_met == TRI_UNKNOWN) {
        node->result = result;
    }
    // Without a proof, a stop must not pass for the refutation of all ends.
    if (node->is_stopped && node->is_or && result.is_met != TRI_YES) {
        node->result = UNSETTLED;
    }
    return node->is_stopped || (is_longest && node->line);
}

static KillerMates *killer_series_of(const GoalNode *node) {
    return &node->search->prover->series[node->start->board.series % KILLER_PLIES];
}

static bool visit_end(void *context, const SeriesState *end, EndWalk *walk) {
    GoalNode *node = context;
    if (weigh_end(node, end)) {
        MoveLine line;
        SIMD_CHOOSE(ends_trace)(walk, &line);
        if (node->is_stopped && line.length > 0) {
            killers_add(killer_series_of(node), &line);
        }
        if (node->line) {
            *node->line = line;
        }
    }
    return !node->is_stopped &&
           (!node->is_or || node->result.is_met != TRI_UNKNOWN || nodes_spent(node) < node->effort);
}

static void try_killer_series(GoalNode *node) {
    KillerMates *killers = killer_series_of(node);
    int count = min_int(killers->count, node->is_or ? ATTACKS_REPLAYED : DEFENCES_REPLAYED);
    for (int i = 0; i < count && !node->is_stopped; i++) {
        const KillerMate *killer = &killers->items[i];
        SeriesState end = *node->start;
        MoveLine line;
        if (!line_imitate(node->search->worker, &end.board, killer->moves, killer->length, &line)) {
            continue;
        }
        series_state_finish(&end, node->start);
        if (weigh_end(node, &end) && node->line) {
            *node->line = line;
        }
        if (node->is_stopped) {
            killers_promote(killers, i);
        }
    }
}

static EndsCoverage visit_ends(GoalNode *node, EndOrder order, int width) {
    EndsRequest request = {node->start, order, width, &node->search->prover->walk_bytes,
                           visit_end,   node};
    return SIMD_CHOOSE(ends_visit)(node->search->worker, &request);
}

static bool may_go_on(const GoalNode *node) {
    return !node->is_stopped && !node->search->worker->budget.is_spent &&
           (!node->is_or || nodes_spent(node) < node->effort);
}

// Returns whether every end was visited.
static bool try_ends(GoalNode *node, uint64_t ends) {
    EndsCoverage coverage = {.is_narrowed = true};
    uint64_t widest = node->is_or ? INT_MAX / WIDENING : ends / ENDS_PER_SAMPLED;
    for (int width = FIRST_WIDTH; coverage.is_narrowed && (uint64_t)width <= widest &&
                                  width <= INT_MAX / WIDENING && may_go_on(node);
         width *= WIDENING) {
        coverage = visit_ends(node, node->is_or ? ENDS_FOR_ATTACK : ENDS_FOR_DEFENCE, width);
    }
    if (!coverage.is_complete && may_go_on(node)) {
        coverage = visit_ends(node, ENDS_AS_THEY_COME, 0);
    }
    node->search->wants_effort |= node->is_or && nodes_spent(node) >= node->effort;
    return coverage.is_complete;
}

static GoalResult search_attack(GoalNode *node, GoalEntry *entry) {
    GoalSearch *search = node->search;
    const SeriesBoard *board = &node->start->board;
    bool is_leaf = search->goal.is_win && board->series + 2 > search->horizon;
    MateVerdict mate = entry->refuted_through >= board->series
                           ? MATE_NONE
                           : find_mate(node, is_leaf ? node->effort : node->effort / 4);
    if (mate == MATE_FOUND) {
        return node->result;
    }
    search->wants_effort |= mate == MATE_UNKNOWN;
    if (mate == MATE_NONE && search->goal.is_win) {
        entry->refuted_through = (uint16_t)max_int(entry->refuted_through, board->series);
    }
    if (is_leaf) {
        return mate == MATE_NONE ? REFUTED : UNSETTLED;
    }
    if (SIMD_CHOOSE(ends_estimate_fewest_replies)(board) > search->max_ends) {
        return UNSETTLED;
    }
    node->first_node = search->worker->budget.nodes;
    node->result = REFUTED;
    try_killer_series(node);
    return try_ends(node, 0) || node->is_stopped ? node->result : UNSETTLED;
}

static GoalResult search_defence(GoalNode *node) {
    uint64_t ends = SIMD_CHOOSE(ends_estimate)(&node->start->board);
    if (ends > node->search->max_ends) {
        return UNSETTLED;
    }
    node->result = (GoalResult){TRI_YES};
    try_killer_series(node);
    if (!node->is_stopped) {
        find_mate(node, 1);
    }
    return try_ends(node, ends) || node->is_stopped ? node->result : UNSETTLED;
}

static bool recall(GoalNode *node, const GoalEntry *entry) {
    GoalSearch *search = node->search;
    if (entry->met_by && (!search->goal.is_win || entry->met_by <= search->deadline)) {
        node->result = (GoalResult){TRI_YES, entry->met_by};
    } else if (entry->refuted_through >= search->horizon) {
        node->result = REFUTED;
    } else if (entry->open_through == search->horizon &&
               entry->effort_bits >= bits_of(node->effort)) {
        node->result = UNSETTLED;
        search->wants_effort = true;
    } else {
        return false;
    }
    return true;
}

static GoalResult search_node(GoalNode *node) {
    GoalSearch *search = node->search;
    GoalEntry entry = entry_of(search->prover, key_of(search, node->start));
    if (!node->line && recall(node, &entry)) {
        return node->result;
    }
    bool wanted_effort = search->wants_effort;
    search->wants_effort = false;
    GoalResult result = node->is_or ? search_attack(node, &entry) : search_defence(node);
    if (result.is_met == TRI_YES) {
        entry.met_by = (uint16_t)result.mate_series;
    } else if (result.is_met == TRI_NO) {
        entry.refuted_through = (uint16_t)max_int(entry.refuted_through, search->horizon);
    } else if (!search->worker->budget.is_spent && search->wants_effort) {
        entry.open_through = (uint16_t)search->horizon;
        entry.effort_bits = (uint8_t)bits_of(node->effort);
    }
    search->wants_effort |= wanted_effort;
    *slot_of(search->prover, entry.key) = entry;
    return result;
}

// As if the ten-series rule were waived here, where it can be.
static GoalResult solve_unless_drawn(GoalSearch *search, const SeriesState *start, uint64_t effort,
                                     MoveLine *line) {
    const SeriesBoard *board = &start->board;
    GoalNode node = {search, start,
                     line,   board->side == search->goal.side,
                     effort, search->worker->budget.nodes};
    // Most ends of a defence fall to a killer mate, which only these rules could forbid.
    bool may_mate = board->series <= min_int(search->deadline, MAX_SERIES) &&
                    (!has_ten_quiet_series(search, start) || ten_series_is_waivable(board->rules));
    if ((may_mate && has_killer_mate(&node)) || judge_by_rules(search, start, &node.result)) {
        return node.result;
    }
    bool is_too_late = board->series > search->horizon;
    if (!line && !(is_too_late && search->goal.is_win) && !king_is_lone(board, board->side) &&
        ending_holds(board)) {
        GoalResult result = judge_by_ending(search, start);
        if (result.is_met != TRI_UNKNOWN) {
            return result;
        }
    }
    return is_too_late ? REFUTED : search_node(&node);
}

// A win that passes ten quiet series stands only if the game would go on there.
static GoalResult solve(GoalSearch *search, const SeriesState *start, uint64_t effort,
                        MoveLine *line) {
    GoalResult result = solve_unless_drawn(search, start, effort, line);
    if (result.is_met != TRI_YES || !search->goal.is_win || !has_ten_quiet_series(search, start) ||
        result.mate_series < start->board.series || waiver_is_exact(&start->board)) {
        return result;
    }
    Budget *budget = &search->worker->budget;
    if (budget->nodes + WAIVER_NODES > search->max_nodes) {
        return UNSETTLED;
    }
    Budget own = budget_share(budget->stop, WAIVER_NODES, 1, budget->is_settled);
    Tristate is_waived = TRI_UNKNOWN;
    series_worker_require(search->worker, waiver_search(&start->board, &own, &is_waived));
    budget_spend(budget, (int)own.nodes);
    // In a large ending the tables might waive the rule yet.
    return is_waived == TRI_YES          ? result
           : ending_holds(&start->board) ? UNSETTLED
                                         : (GoalResult){is_waived};
}

GoalResult goal_search(GoalSearch *search, const SeriesState *start, uint64_t effort) {
    search->prover->credited = search->worker->budget.nodes;
    GoalResult result = solve(search, start, effort, search->line);
    search->prover->ending_credit +=
        (int64_t)(search->worker->budget.nodes - search->prover->credited);
    return result;
}
