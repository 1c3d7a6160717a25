// A Quad is four bitboards side by side, one for each of four directions, so that with AVX2 one
// instruction takes a step, or a round of a Kogge-Stone fill, in all four.
#pragma once

#include "board/bitboard.h"

#ifdef SIMD_AVX2
typedef __m256i Quad;

ALWAYS_INLINE Quad quad_of(Bitboard a, Bitboard b, Bitboard c, Bitboard d) {
    return _mm256_setr_epi64x((int64_t)a, (int64_t)b, (int64_t)c, (int64_t)d);
}

ALWAYS_INLINE Quad quad_and(Quad a, Quad b) {
    return _mm256_and_si256(a, b);
}

ALWAYS_INLINE Quad quad_or(Quad a, Quad b) {
    return _mm256_or_si256(a, b);
}

ALWAYS_INLINE Quad quad_shift(Quad bits, Quad counts, bool ascends) {
    return ascends ? _mm256_sllv_epi64(bits, counts) : _mm256_srlv_epi64(bits, counts);
}

ALWAYS_INLINE Bitboard quad_union(Quad quad) {
    __m128i pair = _mm_or_si128(_mm256_castsi256_si128(quad), _mm256_extracti128_si256(quad, 1));
    return (Bitboard)_mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair)));
}

// The population count of all the quads within `mask`, by a table look-up for each half-byte.
ALWAYS_INLINE int quads_count(const Quad *quads, int count, Quad mask) {
    const Quad table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const Quad low_halves = _mm256_set1_epi8(0x0f);
    Quad bytes = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        Quad bits = quad_and(quads[i], mask);
        Quad low = _mm256_shuffle_epi8(table, quad_and(bits, low_halves));
        Quad high = _mm256_shuffle_epi8(table, quad_and(_mm256_srli_epi16(bits, 4), low_halves));
        bytes = _mm256_add_epi8(bytes, _mm256_add_epi8(low, high));
    }
    Quad sums = _mm256_sad_epu8(bytes, _mm256_setzero_si256());
    __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return _mm_cvtsi128_si32(_mm_add_epi64(pair, _mm_unpackhi_epi64(pair, pair)));
}

#else

typedef struct Quad {
    Bitboard a, b, c, d;
} Quad;

ALWAYS_INLINE Quad quad_of(Bitboard a, Bitboard b, Bitboard c, Bitboard d) {
    return (Quad){a, b, c, d};
}

ALWAYS_INLINE Quad quad_and(Quad x, Quad y) {
    return (Quad){x.a & y.a, x.b & y.b, x.c & y.c, x.d & y.d};
}

ALWAYS_INLINE Quad quad_or(Quad x, Quad y) {
    return (Quad){x.a | y.a, x.b | y.b, x.c | y.c, x.d | y.d};
}

ALWAYS_INLINE Quad quad_shift(Quad x, Quad by, bool ascends) {
    return ascends ? (Quad){x.a << by.a, x.b << by.b, x.c << by.c, x.d << by.d}
                   : (Quad){x.a >> by.a, x.b >> by.b, x.c >> by.c, x.d >> by.d};
}

ALWAYS_INLINE Bitboard quad_union(Quad x) {
    return x.a | x.b | x.c | x.d;
}

ALWAYS_INLINE int quads_count(const Quad *quads, int count, Quad mask) {
    int total = 0;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        Quad x = quad_and(quads[i], mask);
        total += bb_count(x.a) + bb_count(x.b) + bb_count(x.c) + bb_count(x.d);
    }
    return total;
}

#endif

ALWAYS_INLINE Quad quad_repeat(Bitboard bits) {
    return quad_of(bits, bits, bits, bits);
}

// Below, `steps` points to four directions: either half of LINE_STEPS or of KNIGHT_STEPS.

ALWAYS_INLINE Quad quad_landings(const Step *steps) {
    return quad_of(bb_landings(steps[0]), bb_landings(steps[1]), bb_landings(steps[2]),
                   bb_landings(steps[3]));
}

ALWAYS_INLINE Bitboard step_length(Step step, int times) {
    return (Bitboard)abs(bb_offset(step) * times);
}

// Takes each step `times` times, and may wrap round the board's side.
ALWAYS_INLINE Quad quad_leap(Quad bits, const Step *steps, int times) {
    Quad lengths = quad_of(step_length(steps[0], times), step_length(steps[1], times),
                           step_length(steps[2], times), step_length(steps[3], times));
    return quad_shift(bits, lengths, bb_offset(steps[0]) > 0);
}

ALWAYS_INLINE Quad quad_step(Quad bits, const Step *steps) {
    return quad_and(quad_leap(bits, steps, 1), quad_landings(steps));
}

// The sliders, and the empty squares that they reach (a Kogge-Stone fill).
ALWAYS_INLINE Quad quad_fill(Quad sliders, Quad empty, const Step *steps) {
    empty = quad_and(empty, quad_landings(steps));
#pragma GCC unroll 3
    for (int doubling = 0; doubling < 3; doubling++) {
        sliders = quad_or(sliders, quad_and(empty, quad_leap(sliders, steps, 1 << doubling)));
        empty = quad_and(empty, quad_leap(empty, steps, 1 << doubling));
    }
    return sliders;
}
