// How many moves each role needs to get to each square, for all pieces at once. A piece may take
// whatever it lands on, and pays one move for each of its own side that must make way. The numbers
// are estimates: they ignore what the journey itself changes.
#pragma once

#include "series/route/terrain.h"

enum { MAX_TRAVEL = 14, UNREACHABLE = 99 };

// A set of squares for each role.
typedef struct Destinations {
    Bitboard256 squares[ROLE_COUNT];
} Destinations;

// The same squares for every role. An initialiser would be a slow block fill.
ALWAYS_INLINE Destinations goal_of(Bitboard256 squares) {
    Destinations goal;
#pragma GCC unroll 7
    for (int role = 0; role < ROLE_COUNT; role++) {
        goal.squares[role] = squares;
    }
    return goal;
}

// From where each role of `color` would attack a square.
ALWAYS_INLINE Destinations goal_attacking(Square square, Color color, Bitboard256 occupied) {
    Bitboard256 diagonal = attacks256_lines(square, occupied, true);
    Bitboard256 straight = attacks256_lines(square, occupied, false);
    Destinations goal = goal_of(bb256_or(diagonal, straight));
    goal.squares[PAWN] = tables256.pawn[opponent_of(color)][square];
    goal.squares[KNIGHT] = tables256.knight[square];
    goal.squares[BISHOP] = diagonal;
    goal.squares[ROOK] = straight;
    goal.squares[KING] = tables256.king[square];
    return goal;
}

typedef struct Reach {
    const Terrain *terrain;
    Square excluded; // a piece that takes no part, or NO_SQUARE
    int depth;       // the last layer so far; more are added on demand
    Destinations within[MAX_TRAVEL + 1];
    Bitboard256 waiting[ROLE_COUNT][DIRECTION_COUNT]; // where a move was stopped by an own piece
} Reach;

#define reach_start SIMD_NAME(reach_start)
void reach_start(Reach *reach, const Terrain *terrain, Square excluded);

#define reach_extend SIMD_NAME(reach_extend)
void reach_extend(Reach *reach);

ALWAYS_INLINE const Destinations *reach_within(Reach *reach, int moves) {
    while (reach->depth < moves) {
        reach_extend(reach);
    }
    return &reach->within[moves];
}

// The fewest moves in which a role gets to a square; UNREACHABLE if more than `limit`.
ALWAYS_INLINE int reach_square(Reach *reach, Role role, Square square, int limit) {
    for (int moves = 0; moves <= min_int(limit, MAX_TRAVEL); moves++) {
        if (bb256_has(&reach_within(reach, moves)->squares[role], square)) {
            return moves;
        }
    }
    return UNREACHABLE;
}

// The same for any square of a goal.
ALWAYS_INLINE int reach_goal(Reach *reach, const Destinations *goal, int limit) {
    for (int moves = 0; moves <= min_int(limit, MAX_TRAVEL); moves++) {
        const Destinations *within = reach_within(reach, moves);
        Bitboard256 met = BB256_NONE;
#pragma GCC unroll 6
        for (Role role = PAWN; role <= KING; role++) {
            met = bb256_or(met, bb256_and(within->squares[role], goal->squares[role]));
        }
        if (bb256_any(met)) {
            return moves;
        }
    }
    return UNREACHABLE;
}
