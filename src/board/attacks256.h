// What one piece attacks on a 16x16 board.
#pragma once

#include "board/bits256.h"

typedef struct Tables256 {
    Bits256 rays[SQUARE_COUNT][DIRECTION_COUNT];
    Bits256 square[SQUARE_COUNT];
    Bits256 knight[SQUARE_COUNT];
    Bits256 king[SQUARE_COUNT];
} Tables256;

// Filled when the library is loaded, and constant from then on.
extern Tables256 tables256;

// The first piece that a ray meets, or NO_SQUARE.
ALWAYS_INLINE Square ray256_blocker(Square from, Bits256 occupied, int direction) {
    Bits256 blockers = bits256_and(tables256.rays[from][direction], occupied);
    return direction_ascends(direction) ? bits256_first(blockers) : bits256_last(blockers);
}

// A ray up to and including its blocker, which may be NO_SQUARE.
ALWAYS_INLINE Bits256 ray256_until(Square from, Square blocker, int direction) {
    Bits256 ray = tables256.rays[from][direction];
    return blocker == NO_SQUARE ? ray : bits256_without(ray, tables256.rays[blocker][direction]);
}

// Both rays of the line through a square.
ALWAYS_INLINE Bits256 line256_through(Square square, int direction) {
    return bits256_or(tables256.rays[square][direction],
                      tables256.rays[square][direction_opposite(direction)]);
}
