// Sets of squares on an 8x8 board. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
#pragma once

#include "base/simd.h"
#include "board/direction.h"
#include "core/move.h"

typedef uint64_t Bits64;

#define BITS64_ALL UINT64_MAX
#define BITS64_DARK UINT64_C(0xaa55aa55aa55aa55)
#define BITS64_END_RANKS UINT64_C(0xff000000000000ff)

static inline int index64_of(Square square) {
    return rank_of(square) * 8 + file_of(square);
}

static inline Square square_of_index64(int index) {
    return square_at(index & 7, index >> 3);
}

static inline Bits64 bits64_of(int index) {
    return (Bits64)1 << index;
}

static inline Bits64 bits64_rank(int rank) {
    return (Bits64)0xff << (8 * rank);
}

static inline int bits64_count(Bits64 bits) {
    return __builtin_popcountll(bits);
}

// The lowest index in a set that is not empty.
static inline int bits64_first(Bits64 bits) {
    return __builtin_ctzll(bits);
}

static inline int bits64_last(Bits64 bits) {
    return 63 - __builtin_clzll(bits);
}

static inline int bits64_pop(Bits64 *bits) {
    int index = bits64_first(*bits);
    *bits &= *bits - 1;
    return index;
}

// The squares on which a step can land without crossing the board's side.
ALWAYS_INLINE Bits64 bits64_landings(Step step) {
    unsigned files = step.files >= 0 ? 0xffU << step.files : 0xffU >> -step.files;
    return (files & 0xffU) * UINT64_C(0x0101010101010101);
}

ALWAYS_INLINE int bits64_offset(Step step) {
    return step.ranks * 8 + step.files;
}

ALWAYS_INLINE Bits64 bits64_shift(Bits64 bits, Step step) {
    int offset = bits64_offset(step);
    return (offset >= 0 ? bits << offset : bits >> -offset) & bits64_landings(step);
}
