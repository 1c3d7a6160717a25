// Rows of floats, eight at a time. The compiler maps them to whatever vectors the path has, and the
// order of each sum is the same on all.
#pragma once

#include "base/simd.h"

enum { LANE_COUNT = 8 };

typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef int LaneBits __attribute__((vector_size(32)));

// Macros, since a function that takes a vector has another ABI on each path.
#define LANES_AT(floats) (*(Lanes *)(floats))
#define LANES_OF(floats) (*(const Lanes *)(floats))
#define LANES_WHERE_POSITIVE(lanes, test) ((Lanes)((LaneBits)(lanes) & ((test) > 0)))
#define LANES_SUM(lanes)                                                                           \
    ((((lanes)[0] + (lanes)[4]) + ((lanes)[2] + (lanes)[6])) +                                     \
     (((lanes)[1] + (lanes)[5]) + ((lanes)[3] + (lanes)[7])))

#define FOR_EACH_LANES(name, count)                                                                \
    _Pragma("GCC unroll 16") for (int(name) = 0; (name) < (count); (name) += LANE_COUNT)

// Adds a multiple of a row to another.
ALWAYS_INLINE void row_add(float *restrict sums, const float *restrict row, float factor,
                           int count) {
    FOR_EACH_LANES(i, count) {
        LANES_AT(sums + i) += LANES_OF(row + i) * factor;
    }
}

ALWAYS_INLINE float row_dot(const float *a, const float *b, int count) {
    Lanes sums = {0};
    FOR_EACH_LANES(i, count) {
        sums += LANES_OF(a + i) * LANES_OF(b + i);
    }
    return LANES_SUM(sums);
}

// Copies a row, with its negative values made 0 (ReLU).
ALWAYS_INLINE void row_rectify(float *rectified, const float *row, int count) {
    FOR_EACH_LANES(i, count) {
        LANES_AT(rectified + i) = LANES_WHERE_POSITIVE(LANES_OF(row + i), LANES_OF(row + i));
    }
}
