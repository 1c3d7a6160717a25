#include "losing/solver/prover.h"

#include "losing/solver/estimate.h"

enum { MAX_DEPTH = 600, NO_EDGE = (1 << NODE_COUNT_BITS) - 1 };

// A search stays with a move until it is this much worse than the next, and so returns less often.
#define PATIENCE 1.25F
// Covers the rounding in a sum of floats.
#define SLACK 1.001F

typedef struct Visit {
    Question question;
    uint64_t key; // of the board
    const struct Visit *parent;
    int depth;
} Visit;

// What a node's edges say.
typedef struct Survey {
    Numbers numbers;
    int best;
    Edge best_edge;
    float runner_up; // the next lowest to_fail
} Survey;

static Standing won(const Question *question, Win win) {
    return (Standing){attacker_moves(question) ? SUCCESS : FAILURE, win,
                      attacker_moves(question) ? win.move : 0};
}

static Standing given_up(const Question *question) {
    return (Standing){attacker_moves(question) ? FAILURE : SUCCESS};
}

static bool has_attacker_won(const Question *question, Numbers numbers) {
    return (attacker_moves(question) ? numbers.to_succeed : numbers.to_fail) == 0;
}

ALWAYS_INLINE void play(const Question *before, LosingMove move, Question *after) {
    after->clock = losing_move_zeroes(&before->board, move) ? 0 : before->clock + 1;
    after->attacker = before->attacker;
    after->spared_men = before->spared_men;
    after->plies = before->plies - (before->plies != ANY_PLIES);
    losing_board_play(&before->board, move, &after->board);
}

// Only moves that capture or move a pawn are played at once, and get no nodes.
typedef struct Run {
    Question end;
    int plies;
    int move_count; // at the end
    LosingMove first_move;
} Run;

ALWAYS_INLINE void run_on(Run *run) {
    run->plies = 0;
    run->first_move = 0;
    while ((run->move_count = losing_count_moves(&run->end.board)) == 1 &&
           run->end.clock < LAST_CLOCK) {
        LosingMoves list;
        losing_list_moves(&run->end.board, &list);
        if (!losing_move_zeroes(&run->end.board, list.moves[0])) {
            return;
        }
        Question before = run->end;
        play(&before, list.moves[0], &run->end);
        run->first_move = run->plies++ ? run->first_move : list.moves[0];
    }
}

// From the standing at a run's end to that at its start.
ALWAYS_INLINE Standing run_back(const Run *run, Standing end) {
    if (run->plies == 0) {
        return end;
    }
    Win win = {run->first_move, LAST_CLOCK - 1, min_int(end.win.plies + run->plies, MAX_WIN_PLIES)};
    return (Standing){run->plies % 2 ? numbers_swapped(end.numbers) : end.numbers, win,
                      run->first_move};
}

// Whether the search ends here without a look at any table.
ALWAYS_INLINE bool is_over(const Run *run, Standing *standing) {
    const Question *question = &run->end;
    if (run->move_count == 0 && attacker_moves(question) && question->plies >= 0) {
        *standing = won(question, (Win){.limit = LAST_CLOCK});
        return true;
    }
    *standing = given_up(question);
    return run->move_count == 0 || question->clock >= LAST_CLOCK || looks_hopeless(question);
}

static bool is_repetition(const Visit *visit) {
    const Visit *earlier = visit->parent;
    for (int back = 1; earlier && back <= visit->question.clock; back++) {
        if (earlier->key == visit->key) {
            return true;
        }
        earlier = earlier->parent;
    }
    return false;
}

static bool is_known(Prover *prover, const Visit *visit, Standing *standing) {
    const Question *question = &visit->question;
    Ruling ruling = facts_recall(prover->facts, visit->key, question->clock, question->attacker);
    if (ruling.fate == FATE_OPEN && facts_may_know(prover->facts, &question->board) &&
        !facts_consult(prover->facts, &question->board, question->clock, question->attacker,
                       &ruling, &prover->error)) {
        prover->has_failed = true;
        prover->node_limit = 0;
        *standing = (Standing){{1, 1}};
        return true;
    }
    if (ruling.fate == FATE_WON && ruling.win.plies <= question->plies) {
        *standing = won(question, ruling.win);
        return true;
    }
    *standing = given_up(question);
    return ruling.fate == FATE_HELD || visit->depth >= MAX_DEPTH || is_repetition(visit);
}

// Must come before the edge says that the move is won.
static void note_win(const Question *question, Node *node, LosingMove move, Win after) {
    Win win = win_before(&question->board, move, after);
    Win old = atomic_load_explicit(&node->win, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(
        &node->win, &old, attacker_moves(question) ? win : win_against_both(old, win))) {
    }
}

// Returns NULL if the graph is full. Keeps the move list off the recursion's stack.
static __attribute__((noinline)) Node *expand(Prover *prover, const Question *question,
                                              uint64_t key) {
    LosingMoves list;
    losing_list_moves(&question->board, &list);
    Node *node = graph_draft(prover->graph, &prover->lot, list.count);
    if (!node) {
        return NULL;
    }
    Outlook outlook;
    look_out(&prover->evaluator, question, &list, &outlook);
    node->key = key;
    atomic_store_explicit(&node->win, (Win){.limit = LAST_CLOCK}, memory_order_relaxed);
    for (int i = 0; i < list.count; i++) {
        Run run;
        play(question, list.moves[i], &run.end);
        run_on(&run);
        prover->nodes += 1 + (uint64_t)run.plies;
        Standing standing;
        if (!is_over(&run, &standing)) {
            standing.numbers = estimate(&outlook, i, &run.end, run.move_count);
        }
        bool is_won = has_attacker_won(&run.end, standing.numbers);
        standing = run_back(&run, standing);
        if (is_won) {
            note_win(question, node, list.moves[i], standing.win);
        }
        atomic_store_explicit(&node->edges[i], edge_with(list.moves[i], standing.numbers),
                              memory_order_relaxed);
    }
    return graph_add(prover->graph, &prover->lot, node);
}

// A move that other threads are at looks worse. All defences must be refuted, so threads part more
// readily there.
ALWAYS_INLINE Survey survey(const Question *question, const Node *node) {
    uint32_t crowding = attacker_moves(question) ? NUMBER_DOUBLED / 4 : NUMBER_DOUBLED;
    uint64_t best = UINT64_MAX;
    uint64_t second = UINT64_MAX;
    uint32_t least = UINT32_MAX;
    float sum = 0;
    for (int i = 0, count = node_count(node); i < count; i++) {
        Edge edge = atomic_load_explicit(&node->edges[i], memory_order_acquire);
        uint32_t to_fail = edge_packed_to_fail(edge);
        uint64_t rank = (uint64_t)(to_fail + edge_visitors(edge) * crowding) << NODE_COUNT_BITS | i;
        uint64_t worse = rank < best ? best : rank;
        second = worse < second ? worse : second;
        best = rank < best ? rank : best;
        least = to_fail < least ? to_fail : least;
        sum += edge_numbers(edge).to_succeed;
    }
    uint64_t runner_up = second >> NODE_COUNT_BITS;
    return (Survey){
        {number_unpack(least), least == 0 ? INFINITY : smaller(sum, LARGEST_NUMBER)},
        (int)(best & NO_EDGE),
        atomic_load_explicit(&node->edges[best & NO_EDGE], memory_order_relaxed),
        runner_up < number_pack(INFINITY) ? number_unpack((uint32_t)runner_up) : INFINITY,
    };
}

// Changes the count of visitors and, unless another thread has settled the move, its numbers.
static void update_edge(_Atomic Edge *edge, int arrivals, const Numbers *numbers) {
    Edge old = atomic_load_explicit(edge, memory_order_relaxed);
    Edge changed;
    do {
        int visitors = (int)edge_visitors(old);
        int change = max_int(0, min_int(visitors + arrivals, MAX_EDGE_VISITORS)) - visitors;
        changed = old + (Edge)((int64_t)change * EDGE_VISITOR);
        if (numbers && !numbers_are_settled(edge_numbers(old))) {
            changed = edge_with(changed, *numbers);
        }
    } while (!atomic_compare_exchange_weak(edge, &old, changed));
}

static Standing explore(Prover *prover, Run *run, const Visit *parent, Numbers limits);

// The limits are never below the move's own numbers, so that the search always gets on.
static void follow(Prover *prover, const Visit *visit, Node *node, const Survey *seen,
                   Numbers limits) {
    Numbers own = edge_numbers(seen->best_edge);
    float lead = smaller(limits.to_succeed, seen->runner_up * PATIENCE);
    Numbers next_limits = {limits.to_fail * SLACK - seen->numbers.to_fail + own.to_succeed,
                           larger(lead, own.to_fail * SLACK)};
    LosingMove move = edge_move(seen->best_edge);
    _Atomic Edge *edge = &node->edges[seen->best];
    if (prover->has_company) {
        update_edge(edge, 1, NULL);
    }
    Run run;
    play(&visit->question, move, &run.end);
    Standing after = explore(prover, &run, visit, next_limits);
    if (has_attacker_won(&visit->question, numbers_swapped(after.numbers))) {
        note_win(&visit->question, node, move, after.win);
    }
    if (prover->has_company) {
        update_edge(edge, -1, &after.numbers);
    } else {
        atomic_store_explicit(edge, edge_with(move, after.numbers), memory_order_relaxed);
    }
}

static Standing conclude(Prover *prover, const Visit *visit, Node *node, const Survey *seen,
                         uint64_t work) {
    work += node_work(node);
    if (!has_attacker_won(&visit->question, seen->numbers)) {
        node_set_work(node, work);
        return (Standing){seen->numbers, .move = edge_move(seen->best_edge)};
    }
    Win win = atomic_load_explicit(&node->win, memory_order_relaxed);
    uint16_t effort = (uint16_t)(1 + bits64_last(work + 1));
    wins_store(&prover->facts->wins, visit->key,
               (StoredWin){win, visit->question.attacker, effort});
    node_set_work(node, 0); // of no more use
    return won(&visit->question, win);
}

// Stays below a position until one of its numbers reaches its limit.
static Standing search_visit(Prover *prover, const Visit *visit, Numbers limits) {
    uint64_t key = question_key(&visit->question, visit->key);
    __builtin_prefetch(graph_first_slot(prover->graph, key));
    uint64_t nodes_before = prover->nodes++;
    Standing standing;
    if (is_known(prover, visit, &standing)) {
        return standing;
    }
    Node *node = graph_find(prover->graph, key);
    node = node ? node : expand(prover, &visit->question, key);
    if (!node) {
        prover->node_limit = 0;
        return (Standing){{1, 1}};
    }
    for (;;) {
        Survey seen = survey(&visit->question, node);
        if (seen.numbers.to_succeed >= limits.to_succeed ||
            seen.numbers.to_fail >= limits.to_fail || prover->nodes >= prover->node_limit) {
            return conclude(prover, visit, node, &seen, prover->nodes - nodes_before);
        }
        follow(prover, visit, node, &seen, limits);
    }
}

static Standing explore(Prover *prover, Run *run, const Visit *parent, Numbers limits) {
    run_on(run);
    Standing standing;
    if (!is_over(run, &standing)) {
        Visit visit = {run->end, losing_key(&run->end.board), parent,
                       parent ? parent->depth + 1 : 0};
        standing = search_visit(prover, &visit, run->plies % 2 ? numbers_swapped(limits) : limits);
    }
    return run_back(run, standing);
}

Standing SIMD_NAME(prover_search)(Prover *prover, const Question *question) {
    Run run = {*question};
    return explore(prover, &run, NULL, (Numbers){INFINITY, INFINITY});
}
