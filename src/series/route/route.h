// From a Reach to real moves.
#pragma once

#include "base/random.h"
#include "series/route/reach.h"

// A few moves in a row that serve one purpose.
typedef struct Stride {
    uint8_t count;
    Move moves[MAX_TRAVEL];
} Stride;

// Which squares a route should touch, of those that make it no longer.
typedef struct Taste {
    Bitboard256 liked;
    Bitboard256 disliked;
    Random *random; // for the remaining ties
} Taste;

// The moves of one piece that bring a role to a square, which it must be able to reach. Those who
// make way for it are not included.
#define route_trace SIMD_NAME(route_trace)
bool route_trace(Reach *reach, Role role, Square square, const Taste *taste, Stride *route);

// Plays a route, clearing the way as it goes, and records all the moves. It fails where one is
// illegal, gives check or is past the end of the series.
#define route_follow SIMD_NAME(route_follow)
bool route_follow(SeriesBoard *board, const Stride *route, Random *random, Stride *played);

// Any square of a set that is not empty.
ALWAYS_INLINE Square bb256_pick(Bitboard256 bits, Random *random) {
    int skipped = random_below(random, bb256_count(bits));
    FOR_EACH_SQUARE(square, bits) {
        if (skipped-- == 0) {
            return square;
        }
    }
    return 0;
}
