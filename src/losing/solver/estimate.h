// What the search expects of a position before it looks at its moves.
#pragma once

#include "losing/solver/prover.h"

// By how many doublings a first proof number changes: for each unit of log odds that the network
// gives the attacker, or takes from its move, and for each man that it has yet to lose.
#define PROOF_PER_ADVANTAGE (-1.0F)
#define DISPROOF_PER_ADVANTAGE 0.5F
#define PROOF_PER_SHORTFALL 0.5F
#define PROOF_PER_MAN 0.2F
#define MOST_DOUBLINGS 20.0F

// A bishop that the defender's last men, bishops of the other shade, can never take.
static inline bool has_untouchable_bishop(const LosingBoard *board, Color attacker) {
    Bits64 bishops = board->men.diagonal & ~board->men.straight;
    Bits64 defenders = board->men.colors[opponent_of(attacker)];
    if (defenders & ~bishops) {
        return false;
    }
    Bits64 shades =
        (defenders & BITS64_DARK ? BITS64_DARK : 0) | (defenders & ~BITS64_DARK ? ~BITS64_DARK : 0);
    return (bishops & ~shades) != 0;
}

// Every man of the attacker's must be taken, a move each, unless it is a pawn that gets stuck.
static inline bool is_short_of_plies(const Question *question) {
    const LosingBoard *board = &question->board;
    Bits64 stuck =
        board->men.pawns & pawns64_advance(losing_occupied(board), opponent_of(question->attacker));
    int men = bits64_count(board->men.colors[question->attacker] & ~stuck);
    return question->plies < max_int(2 * (men - question->spared_men) - 1, 0);
}

// Both rules of thumb overlook rare wins by stalemate.
ALWAYS_INLINE bool looks_hopeless(const Question *question) {
    return has_untouchable_bishop(&question->board, question->attacker) ||
           (question->plies != ANY_PLIES && is_short_of_plies(question));
}

// In log odds. Where a capture is due the network has no opinion, and all is 0.
typedef struct Outlook {
    float advantage;                    // the attacker's
    float shortfalls[MAX_LOSING_MOVES]; // of each of its moves, against the best
} Outlook;

// One look serves all the moves. A look after each would save a third of the nodes, at twice the
// cost for each.
ALWAYS_INLINE void look_out(Evaluator *evaluator, const Question *question, const LosingMoves *list,
                            Outlook *outlook) {
    outlook->advantage = 0;
    memset(outlook->shortfalls, 0, (size_t)list->count * sizeof *outlook->shortfalls);
    if (list->are_captures) {
        return;
    }
    Impression impression;
    SIMD_NAME(evaluate_look)(evaluator, &question->board, &impression);
    int score = SIMD_NAME(evaluate_position)(&impression).score;
    outlook->advantage = (float)(attacker_moves(question) ? score : -score) / CENTIPAWNS_PER_LOGIT;
    if (!attacker_moves(question)) {
        return;
    }
    int ratings[MAX_LOSING_MOVES];
    SIMD_NAME(evaluate_moves)(evaluator->network, &question->board, &impression, list, ratings);
    int best = INT32_MIN;
    for (int i = 0; i < list->count; i++) {
        best = max_int(best, ratings[i]);
    }
    for (int i = 0; i < list->count; i++) {
        outlook->shortfalls[i] = (float)(best - ratings[i]) / RATING_ONE;
    }
}

// Unlike exp2f, this gives the same bits on every machine.
static inline float doubled(int number, float doublings) {
    float bounded = smaller(larger(doublings, -MOST_DOUBLINGS), MOST_DOUBLINGS);
    return number_unpack(number_pack((float)number) + (uint32_t)(int)(bounded * NUMBER_DOUBLED));
}

// For the position that one of the outlook's moves leads to. The more moves a player has there, the
// more there is to refute.
ALWAYS_INLINE Numbers estimate(const Outlook *outlook, int index, const Question *question,
                               int move_count) {
    bool attacks = attacker_moves(question);
    int men = bits64_count(question->board.men.colors[question->attacker]);
    float harder = PROOF_PER_ADVANTAGE * outlook->advantage +
                   PROOF_PER_SHORTFALL * outlook->shortfalls[index] + PROOF_PER_MAN * (float)men;
    Numbers numbers = {
        doubled(attacks ? 1 : move_count, harder),
        doubled(attacks ? move_count : 1, DISPROOF_PER_ADVANTAGE * outlook->advantage)};
    return attacks ? numbers : numbers_swapped(numbers);
}
