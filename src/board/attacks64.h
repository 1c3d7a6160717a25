// What pieces attack on an 8x8 board.
#pragma once

#include "board/bits64.h"

typedef struct Tables64 {
    Bits64 rays[64][DIRECTION_COUNT];
    Bits64 knight[64];
    Bits64 king[64];
} Tables64;

// Filled when the library is loaded, and constant from then on.
extern Tables64 tables64;

static inline Bits64 attacks64_knight(int from) {
    return tables64.knight[from];
}

static inline Bits64 attacks64_king(int from) {
    return tables64.king[from];
}

ALWAYS_INLINE Bits64 attacks64_ray(int from, Bits64 occupied, int direction) {
    Bits64 ray = tables64.rays[from][direction];
    // No ray leads on from the last or the first square, so they stand in for "no blocker".
    int blocker = direction_ascends(direction) ? bits64_first((ray & occupied) | bits64_of(63))
                                               : bits64_last((ray & occupied) | 1);
    return ray ^ tables64.rays[blocker][direction];
}

static inline Bits64 attacks64_straight(int from, Bits64 occupied) {
    return attacks64_ray(from, occupied, 0) | attacks64_ray(from, occupied, 2) |
           attacks64_ray(from, occupied, 4) | attacks64_ray(from, occupied, 6);
}

static inline Bits64 attacks64_diagonal(int from, Bits64 occupied) {
    return attacks64_ray(from, occupied, 1) | attacks64_ray(from, occupied, 3) |
           attacks64_ray(from, occupied, 5) | attacks64_ray(from, occupied, 7);
}

// The squares in front of a set of pawns.
static inline Bits64 pawns64_advance(Bits64 pawns, Color color) {
    return color == WHITE ? pawns << 8 : pawns >> 8;
}

// What pawns attack towards one side: -1 or 1 files.
ALWAYS_INLINE Bits64 pawns64_attack_side(Bits64 pawns, Color color, int files) {
    return bits64_shift(pawns64_advance(pawns, color), (Step){files, 0});
}

static inline Bits64 pawns64_attacks(Bits64 pawns, Color color) {
    return pawns64_attack_side(pawns, color, -1) | pawns64_attack_side(pawns, color, 1);
}
