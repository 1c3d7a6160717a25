// What the search expects of a position before it looks at its moves.
#pragma once

#include "losing/solver/dfpn.h"

// By how many doublings a first proof number changes: for each unit of log odds that the network
// gives the attacker, or takes from its move, and for each man that it has yet to lose.
#define PROOF_PER_ADVANTAGE (-1.0F)
#define DISPROOF_PER_ADVANTAGE 0.5F
#define PROOF_PER_POLICY_GAP 0.5F
#define PROOF_PER_MAN 0.2F
#define MOST_DOUBLINGS 20.0F

// A bishop that the defender's last men, bishops of the other shade, can never take.
static inline bool has_untouchable_bishop(const LosingBoard *board, Color attacker) {
    Bitboard bishops = board->men.diagonal & ~board->men.straight;
    Bitboard defenders = board->men.colors[opponent_of(attacker)];
    if (defenders & ~bishops) {
        return false;
    }
    Bitboard shades = (defenders & BB_DARK ? BB_DARK : 0) | (defenders & ~BB_DARK ? ~BB_DARK : 0);
    return (bishops & ~shades) != 0;
}

// Every man of the attacker's must be taken, a move each, unless it is a pawn that gets stuck.
static inline bool is_short_of_plies(const DfpnQuery *query) {
    const LosingBoard *board = &query->board;
    Bitboard stuck =
        board->men.pawns & pawns64_advance(losing_occupied(board), opponent_of(query->attacker));
    int men = bb_count(board->men.colors[query->attacker] & ~stuck);
    return query->plies < max_int(2 * (men - query->spared_men) - 1, 0);
}

// Both rules of thumb overlook rare wins by stalemate.
ALWAYS_INLINE bool looks_hopeless(const DfpnQuery *query) {
    return has_untouchable_bishop(&query->board, query->attacker) ||
           (query->plies != ANY_PLIES && is_short_of_plies(query));
}

// In log odds. Where a capture is due the network has no opinion, and all is 0.
typedef struct Prior {
    float advantage;                     // the attacker's
    float policy_gaps[MAX_LOSING_MOVES]; // of each of its moves, against the best
} Prior;

// One look serves all the moves. A look after each would save a third of the nodes, at twice the
// cost for each.
ALWAYS_INLINE void find_prior(Evaluator *evaluator, const DfpnQuery *query, const LosingMoves *list,
                              Prior *prior) {
    prior->advantage = 0;
    memset(prior->policy_gaps, 0, (size_t)list->count * sizeof *prior->policy_gaps);
    if (list->are_captures) {
        return;
    }
    Activations activations;
    SIMD_NAME(nnue_forward)(evaluator, &query->board, &activations);
    int score = SIMD_NAME(nnue_value)(&activations).score;
    prior->advantage = (float)(attacker_moves(query) ? score : -score) / CENTIPAWNS_PER_LOGIT;
    if (!attacker_moves(query)) {
        return;
    }
    int logits[MAX_LOSING_MOVES];
    SIMD_NAME(nnue_policy)(evaluator->network, &query->board, &activations, list, logits);
    int best = INT32_MIN;
    for (int i = 0; i < list->count; i++) {
        best = max_int(best, logits[i]);
    }
    for (int i = 0; i < list->count; i++) {
        prior->policy_gaps[i] = (float)(best - logits[i]) / LOGIT_ONE;
    }
}

// Unlike exp2f, this gives the same bits on every machine.
static inline float doubled(int number, float doublings) {
    float bounded = smaller(larger(doublings, -MOST_DOUBLINGS), MOST_DOUBLINGS);
    return number_unpack(number_pack((float)number) + (uint32_t)(int)(bounded * NUMBER_DOUBLED));
}

// For the position that one of the outlook's moves leads to. The more moves a player has there, the
// more there is to refute.
ALWAYS_INLINE ProofNumbers initial_numbers(const Prior *prior, int index, const DfpnQuery *query,
                                           int move_count) {
    bool attacks = attacker_moves(query);
    int men = bb_count(query->board.men.colors[query->attacker]);
    float harder = PROOF_PER_ADVANTAGE * prior->advantage +
                   PROOF_PER_POLICY_GAP * prior->policy_gaps[index] + PROOF_PER_MAN * (float)men;
    ProofNumbers numbers = {
        doubled(attacks ? 1 : move_count, harder),
        doubled(attacks ? move_count : 1, DISPROOF_PER_ADVANTAGE * prior->advantage)};
    return attacks ? numbers : numbers_swapped(numbers);
}
