#include "losing/solver/prover.h"

#include "losing/solver/visit.h"

// A search stays with a move until it is this much worse than the next, and so returns less often.
#define PATIENCE 1.25F
// Covers the rounding in a sum of floats.
#define SLACK 1.001F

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
