// What a series of so many moves could do at best: where its pieces could land, and how it could
// expose its own king. Unlike the distance maps of route.h, these never overestimate a distance,
// so proofs may rest on them.
#pragma once

#include "series/route/route.h"

enum { REACH_LAYERS = 16 };

typedef struct Reach {
    int moves;
    int depth; // the last layer, which holds all that those moves reach
    // Layer n: where each role could stand after n moves. NO_ROLE has the landings of them all.
    RoleSquares within[REACH_LAYERS];
    Bitboard256 obstacles;
    Bitboard256 covered; // what could be attacked at the end
    // The same by the pieces that do not make the last move, for each role that might make it.
    Bitboard256 covered_beside[ROLE_COUNT];
} Reach;

#define reach_find SIMD_NAME(reach_find)
void reach_find(Reach *reach, const SeriesBoard *board, int moves);

ALWAYS_INLINE Bitboard256 reach_all(const Reach *reach, Role role) {
    return reach->within[reach->depth].squares[role];
}

ALWAYS_INLINE Bitboard256 reach_before_last(const Reach *reach, Role role) {
    return reach->within[min_int(reach->moves - 1, reach->depth)].squares[role];
}

// The fewest moves after which a role could stand on one of `squares`, or UNREACHABLE.
ALWAYS_INLINE int reach_moves_to(const Reach *reach, Role role, Bitboard256 squares) {
    for (int moves = 0; moves <= reach->depth; moves++) {
        if (bb256_meet(reach->within[moves].squares[role], squares)) {
            return moves;
        }
    }
    return UNREACHABLE;
}

// The replies that might check the mover's king after the series. None where that is allowed.
typedef struct Exposure {
    Bitboard256 checks[ROLE_COUNT]; // where an enemy of each role might give check
    Bitboard256 discoverers;        // the squares whose leaving might discover one
} Exposure;

#define exposure_find SIMD_NAME(exposure_find)
void exposure_find(Exposure *exposure, const Reach *reach, const SeriesBoard *board,
                   bool king_may_move_last);
