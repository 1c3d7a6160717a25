// What the network sees of a position: sets of squares, from the side of the player to move. It is
// asked only about positions in which that player has no capture.
#pragma once

#include "rules/losing/moves.h"

// Six roles of the mover, six of the opponent, six of the mover's again where they are attacked,
// and what each side attacks.
enum {
    ROLES = 6,
    FEATURE_PLANES = 3 * ROLES + 2,
    OWN_ATTACKS = 3 * ROLES,
    ENEMY_ATTACKS,
    FEATURE_COUNT = 64 * FEATURE_PLANES
};

typedef struct Features {
    Bits64 planes[FEATURE_PLANES];
} Features;

// Empty squares, and pieces of either colour.
ALWAYS_INLINE Bits64 losing_attacks(const LosingBoard *board, Color color, Bits64 reached) {
    return reached | pawns64_attacks(board->men.pawns & board->men.colors[color], color);
}

// The same, where the side's LosingReach is not at hand.
ALWAYS_INLINE Bits64 losing_find_attacks(const LosingBoard *board, Color color) {
    return losing_attacks(board, color, losing_reach(board, color).all);
}

// As they lie on the board: for Black to move, the ranks are yet to be turned over.
ALWAYS_INLINE void features_of(const LosingBoard *board, Bits64 own_attacks, Bits64 enemy_attacks,
                               Features *features) {
    const Planes *men = &board->men;
    const Bits64 roles[ROLES] = {men->pawns,
                                 men->knights,
                                 men->diagonal & ~men->straight,
                                 men->straight & ~men->diagonal,
                                 men->diagonal & men->straight,
                                 men->kings};
    Bits64 own = men->colors[board->side];
#pragma GCC unroll 6
    for (int role = 0; role < ROLES; role++) {
        features->planes[role] = roles[role] & own;
        features->planes[ROLES + role] = roles[role] & ~own;
        features->planes[2 * ROLES + role] = roles[role] & own & enemy_attacks;
    }
    features->planes[OWN_ATTACKS] = own_attacks;
    features->planes[ENEMY_ATTACKS] = enemy_attacks;
}

// What turns a square's index into that seen by the side to move.
static inline int features_flip(Color side) {
    return side == WHITE ? 0 : 56;
}
