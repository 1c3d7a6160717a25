// The steps of a walk through the graph: down a move, and back with what was found below it.
#pragma once

#include "losing/solver/estimate.h"

enum { MAX_DEPTH = 600, NO_EDGE = (1 << NODE_COUNT_BITS) - 1 };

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

static inline Standing won(const Question *question, Win win) {
    return (Standing){attacker_moves(question) ? SUCCESS : FAILURE, win,
                      attacker_moves(question) ? win.move : 0};
}

static inline Standing given_up(const Question *question) {
    return (Standing){attacker_moves(question) ? FAILURE : SUCCESS};
}

ALWAYS_INLINE void play(const Question *before, LosingMove move, Question *after) {
    after->clock = clock_after(&before->board, move, before->clock);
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

static inline bool is_repetition(const Visit *visit) {
    const Visit *earlier = visit->parent;
    for (int back = 1; earlier && back <= visit->question.clock; back++) {
        if (earlier->key == visit->key) {
            return true;
        }
        earlier = earlier->parent;
    }
    return false;
}

static inline bool is_known(Prover *prover, const Visit *visit, Standing *standing) {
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
static inline void note_win(const Question *question, Node *node, LosingMove move, Win after) {
    Win win = win_before(&question->board, move, after);
    Win old = atomic_load_explicit(&node->win, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(
        &node->win, &old, attacker_moves(question) ? win : win_against_both(old, win))) {
    }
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

static inline Standing conclude(Prover *prover, const Visit *visit, Node *node, const Survey *seen,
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
