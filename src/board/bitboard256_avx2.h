// The primitives of bits256.h in AVX2. bb256_portable.h says what each one does.
#pragma once

#include "base/simd.h"
#include "core/move.h"

// The vector is unaligned so that both paths lay out a board in the same way.
typedef union Bitboard256 {
    uint64_t words[4];
    __m256i_u vector;
} Bitboard256;

ALWAYS_INLINE Bitboard256 bb256_from(__m256i vector) {
    return (Bitboard256){.vector = vector};
}

ALWAYS_INLINE Bitboard256 bb256_and(Bitboard256 a, Bitboard256 b) {
    return bb256_from(_mm256_and_si256(a.vector, b.vector));
}

ALWAYS_INLINE Bitboard256 bb256_or(Bitboard256 a, Bitboard256 b) {
    return bb256_from(_mm256_or_si256(a.vector, b.vector));
}

ALWAYS_INLINE Bitboard256 bb256_without(Bitboard256 a, Bitboard256 b) {
    return bb256_from(_mm256_andnot_si256(b.vector, a.vector));
}

ALWAYS_INLINE bool bb256_any(Bitboard256 bits) {
    return !_mm256_testz_si256(bits.vector, bits.vector);
}

// One bit for each byte that holds a square.
ALWAYS_INLINE uint32_t bb256_used_bytes(Bitboard256 bits) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bits.vector, _mm256_setzero_si256()));
}

ALWAYS_INLINE uint32_t bb256_lane32(Bitboard256 bits, int lane) {
    __m256i moved = _mm256_permutevar8x32_epi32(bits.vector, _mm256_set1_epi32(lane));
    return (uint32_t)_mm256_cvtsi256_si32(moved);
}

ALWAYS_INLINE Square bb256_first(Bitboard256 bits) {
    uint32_t used = bb256_used_bytes(bits);
    if (!used) {
        return NO_SQUARE;
    }
    int lane = __builtin_ctz(used) / 4;
    return 32 * lane + __builtin_ctz(bb256_lane32(bits, lane));
}

ALWAYS_INLINE Square bb256_last(Bitboard256 bits) {
    uint32_t used = bb256_used_bytes(bits);
    if (!used) {
        return NO_SQUARE;
    }
    int lane = (31 - __builtin_clz(used)) / 4;
    return 32 * lane + 31 - __builtin_clz(bb256_lane32(bits, lane));
}

ALWAYS_INLINE Bitboard256 bb256_shift_files(Bitboard256 bits, int files) {
    if (files == 0) {
        return bits;
    }
    return bb256_from(files > 0 ? _mm256_slli_epi16(bits.vector, files)
                                : _mm256_srli_epi16(bits.vector, -files));
}

ALWAYS_INLINE Bitboard256 bb256_shift_ranks(Bitboard256 bits, int ranks) {
    __m256i up_eight = _mm256_permute2x128_si256(bits.vector, bits.vector, 0x08);
    __m256i down_eight = _mm256_permute2x128_si256(bits.vector, bits.vector, 0x81);
    switch (ranks) {
    case 1:
        return bb256_from(_mm256_alignr_epi8(bits.vector, up_eight, 14));
    case 2:
        return bb256_from(_mm256_alignr_epi8(bits.vector, up_eight, 12));
    case 4:
        return bb256_from(_mm256_alignr_epi8(bits.vector, up_eight, 8));
    case 8:
        return bb256_from(up_eight);
    case -1:
        return bb256_from(_mm256_alignr_epi8(down_eight, bits.vector, 2));
    case -2:
        return bb256_from(_mm256_alignr_epi8(down_eight, bits.vector, 4));
    case -4:
        return bb256_from(_mm256_alignr_epi8(down_eight, bits.vector, 8));
    case -8:
        return bb256_from(down_eight);
    default:
        return bits;
    }
}
