// Sets of squares on an 8x8 board. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
#pragma once

#include "base/simd.h"
#include "board/direction.h"
#include "core/move.h"

typedef uint64_t Bitboard;

#define BB_ALL UINT64_MAX
#define BB_DARK UINT64_C(0xaa55aa55aa55aa55)
#define BB_END_RANKS UINT64_C(0xff000000000000ff)

static inline int index64_of(Square square) {
    return rank_of(square) * 8 + file_of(square);
}

static inline Square square_of_index64(int index) {
    return square_at(index & 7, index >> 3);
}

static inline Bitboard bb_of(int index) {
    return (Bitboard)1 << index;
}

static inline Bitboard bb_rank(int rank) {
    return (Bitboard)0xff << (8 * rank);
}

static inline int bb_count(Bitboard bits) {
    return __builtin_popcountll(bits);
}

// The lowest index in a set that is not empty.
static inline int bb_first(Bitboard bits) {
    return __builtin_ctzll(bits);
}

static inline int bb_last(Bitboard bits) {
    return 63 - __builtin_clzll(bits);
}

static inline int bb_pop(Bitboard *bits) {
    int index = bb_first(*bits);
    *bits &= *bits - 1;
    return index;
}

// The squares on which a step can land without crossing the board's side.
ALWAYS_INLINE Bitboard bb_landings(Step step) {
    unsigned files = step.files >= 0 ? 0xffU << step.files : 0xffU >> -step.files;
    return (files & 0xffU) * UINT64_C(0x0101010101010101);
}

ALWAYS_INLINE int bb_offset(Step step) {
    return step.ranks * 8 + step.files;
}

ALWAYS_INLINE Bitboard bb_shift(Bitboard bits, Step step) {
    int offset = bb_offset(step);
    return (offset >= 0 ? bits << offset : bits >> -offset) & bb_landings(step);
}
