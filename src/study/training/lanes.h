// Rows of floats, eight at a time. The compiler picks the instructions, and sums have a fixed
// order, so both SIMD paths give the same bits.
#pragma once

#include "base/simd.h"

enum { LANES = 8 };

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

ALWAYS_INLINE void add_scaled(float *sums, const float *values, float scale, int count) {
#pragma GCC unroll 16
    for (int i = 0; i < count; i += LANES) {
        *(Lanes *)(sums + i) += scale * *(const Lanes *)(values + i);
    }
}

// Two chains of additions, as each must wait for the last.
ALWAYS_INLINE float dot(const float *a, const float *b, int count) {
    Lanes even = {0};
    Lanes odd = {0};
#pragma GCC unroll 8
    for (int i = 0; i < count; i += 2 * LANES) {
        even += *(const Lanes *)(a + i) * *(const Lanes *)(b + i);
        odd += *(const Lanes *)(a + i + LANES) * *(const Lanes *)(b + i + LANES);
    }
    Lanes sums = even + odd;
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
           ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}
