// Sets of squares on a 16x16 board: bit n is Square n, so each rank is one 16-bit lane.
#pragma once

#include "base/simd.h"
#include "board/direction.h"
#include "core/move.h"

#ifdef SIMD_AVX2
#include "board/bits256_avx2.h"
#else
#include "board/bits256_portable.h"
#endif

#define BITS256_NONE ((Bits256){{0}})
#define BITS256_ALL ((Bits256){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}})

static inline bool bits256_has(const Bits256 *bits, Square square) {
    return bits->words[square >> 6] >> (square & 63) & 1;
}

static inline void bits256_add(Bits256 *bits, Square square) {
    bits->words[square >> 6] |= UINT64_C(1) << (square & 63);
}

static inline void bits256_remove(Bits256 *bits, Square square) {
    bits->words[square >> 6] &= ~(UINT64_C(1) << (square & 63));
}

ALWAYS_INLINE int bits256_count(Bits256 bits) {
    return __builtin_popcountll(bits.words[0]) + __builtin_popcountll(bits.words[1]) +
           __builtin_popcountll(bits.words[2]) + __builtin_popcountll(bits.words[3]);
}

ALWAYS_INLINE bool bits256_meet(Bits256 a, Bits256 b) {
    return bits256_any(bits256_and(a, b));
}

ALWAYS_INLINE Bits256 bits256_not(Bits256 bits) {
    return bits256_without(BITS256_ALL, bits);
}

ALWAYS_INLINE Bits256 bits256_shift(Bits256 bits, Step step) {
    return bits256_shift_files(bits256_shift_ranks(bits, step.ranks), step.files);
}

// What sliders attack along one line, the first piece in the way included (a Kogge-Stone fill).
ALWAYS_INLINE Bits256 bits256_slide(Bits256 sliders, Bits256 empty, Step step) {
#pragma GCC unroll 4
    for (int doubling = 0; doubling < 4; doubling++) {
        Step leap = step_times(step, 1 << doubling);
        sliders = bits256_or(sliders, bits256_and(empty, bits256_shift(sliders, leap)));
        empty = bits256_and(empty, bits256_shift(empty, leap));
    }
    return bits256_shift(sliders, step);
}
