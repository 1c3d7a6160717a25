// What pieces attack on an 8x8 board.
#pragma once

#include "board/bitboard.h"

typedef struct Tables64 {
    Bitboard rays[64][DIRECTION_COUNT];
    Bitboard knight[64];
    Bitboard king[64];
} Tables64;

// Filled when the library is loaded, and constant from then on.
extern Tables64 tables64;

static inline Bitboard attacks64_knight(int from) {
    return tables64.knight[from];
}

static inline Bitboard attacks64_king(int from) {
    return tables64.king[from];
}

ALWAYS_INLINE Bitboard attacks64_ray(int from, Bitboard occupied, int direction) {
    Bitboard ray = tables64.rays[from][direction];
    // No ray leads on from the last or the first square, so they stand in for "no blocker".
    int blocker = direction_ascends(direction) ? bb_first((ray & occupied) | bb_of(63))
                                               : bb_last((ray & occupied) | 1);
    return ray ^ tables64.rays[blocker][direction];
}

static inline Bitboard attacks64_straight(int from, Bitboard occupied) {
    return attacks64_ray(from, occupied, 0) | attacks64_ray(from, occupied, 2) |
           attacks64_ray(from, occupied, 4) | attacks64_ray(from, occupied, 6);
}

static inline Bitboard attacks64_diagonal(int from, Bitboard occupied) {
    return attacks64_ray(from, occupied, 1) | attacks64_ray(from, occupied, 3) |
           attacks64_ray(from, occupied, 5) | attacks64_ray(from, occupied, 7);
}

// The squares in front of a set of pawns.
static inline Bitboard pawns64_advance(Bitboard pawns, Color color) {
    return color == WHITE ? pawns << 8 : pawns >> 8;
}

// What pawns attack towards one side: -1 or 1 files.
ALWAYS_INLINE Bitboard pawns64_attack_side(Bitboard pawns, Color color, int files) {
    return bb_shift(pawns64_advance(pawns, color), (Step){files, 0});
}

static inline Bitboard pawns64_attacks(Bitboard pawns, Color color) {
    return pawns64_attack_side(pawns, color, -1) | pawns64_attack_side(pawns, color, 1);
}
