// The primitives of bits256.h in AVX2. bits256_portable.h says what each one does.
#pragma once

#include "base/simd.h"
#include "core/move.h"

// The vector is unaligned so that both paths lay out a board in the same way.
typedef union Bits256 {
    uint64_t words[4];
    __m256i_u vector;
} Bits256;

ALWAYS_INLINE Bits256 bits256_from(__m256i vector) {
    return (Bits256){.vector = vector};
}

ALWAYS_INLINE Bits256 bits256_and(Bits256 a, Bits256 b) {
    return bits256_from(_mm256_and_si256(a.vector, b.vector));
}

ALWAYS_INLINE Bits256 bits256_or(Bits256 a, Bits256 b) {
    return bits256_from(_mm256_or_si256(a.vector, b.vector));
}

ALWAYS_INLINE Bits256 bits256_without(Bits256 a, Bits256 b) {
    return bits256_from(_mm256_andnot_si256(b.vector, a.vector));
}

ALWAYS_INLINE bool bits256_any(Bits256 bits) {
    return !_mm256_testz_si256(bits.vector, bits.vector);
}

// One bit for each byte that holds a square.
ALWAYS_INLINE uint32_t bits256_used_bytes(Bits256 bits) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bits.vector, _mm256_setzero_si256()));
}

ALWAYS_INLINE uint32_t bits256_lane32(Bits256 bits, int lane) {
    __m256i moved = _mm256_permutevar8x32_epi32(bits.vector, _mm256_set1_epi32(lane));
    return (uint32_t)_mm256_cvtsi256_si32(moved);
}

ALWAYS_INLINE Square bits256_first(Bits256 bits) {
    uint32_t used = bits256_used_bytes(bits);
    if (!used) {
        return NO_SQUARE;
    }
    int lane = __builtin_ctz(used) / 4;
    return 32 * lane + __builtin_ctz(bits256_lane32(bits, lane));
}

ALWAYS_INLINE Square bits256_last(Bits256 bits) {
    uint32_t used = bits256_used_bytes(bits);
    if (!used) {
        return NO_SQUARE;
    }
    int lane = (31 - __builtin_clz(used)) / 4;
    return 32 * lane + 31 - __builtin_clz(bits256_lane32(bits, lane));
}

ALWAYS_INLINE Bits256 bits256_shift_files(Bits256 bits, int files) {
    if (files == 0) {
        return bits;
    }
    return bits256_from(files > 0 ? _mm256_slli_epi16(bits.vector, files)
                                  : _mm256_srli_epi16(bits.vector, -files));
}

ALWAYS_INLINE Bits256 bits256_shift_ranks(Bits256 bits, int ranks) {
    __m256i up_eight = _mm256_permute2x128_si256(bits.vector, bits.vector, 0x08);
    __m256i down_eight = _mm256_permute2x128_si256(bits.vector, bits.vector, 0x81);
    switch (ranks) {
    case 1:
        return bits256_from(_mm256_alignr_epi8(bits.vector, up_eight, 14));
    case 2:
        return bits256_from(_mm256_alignr_epi8(bits.vector, up_eight, 12));
    case 4:
        return bits256_from(_mm256_alignr_epi8(bits.vector, up_eight, 8));
    case 8:
        return bits256_from(up_eight);
    case -1:
        return bits256_from(_mm256_alignr_epi8(down_eight, bits.vector, 2));
    case -2:
        return bits256_from(_mm256_alignr_epi8(down_eight, bits.vector, 4));
    case -4:
        return bits256_from(_mm256_alignr_epi8(down_eight, bits.vector, 8));
    case -8:
        return bits256_from(down_eight);
    default:
        return bits;
    }
}
