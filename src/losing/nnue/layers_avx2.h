// The arithmetic of the NNUE's layers, in AVX2 or AVX-512. layers_portable.h says the same in plain
// C, and more plainly.
#pragma once

#include "losing/nnue/evaluate.h"

#ifdef SIMD_AVX512
typedef __m512i Vector;
#define VECTOR(operation) _mm512_##operation
#define WHOLE_VECTOR(operation) _mm512_##operation##_si512
#else
typedef __m256i Vector;
#define VECTOR(operation) _mm256_##operation
#define WHOLE_VECTOR(operation) _mm256_##operation##_si256
#endif

// A slab is updated in tiles, each of as many sums as stay in registers. A tile has weights from
// both halves of the slab, and so both factors of its units.
enum { SUM_LANES = sizeof(Vector) / 2, WIDE_LANES = sizeof(Vector) / 4, TILE_VECTORS = 4 };

ALWAYS_INLINE Vector load(const void *values) {
    return WHOLE_VECTOR(loadu)(values);
}

ALWAYS_INLINE void store(void *values, Vector vector) {
    WHOLE_VECTOR(storeu)(values, vector);
}

// Two weights side by side are added as one number of 16 bits. The odd ones are also summed alone,
// and the difference then gives the even ones.
typedef struct SumTile {
    Vector pairs[TILE_VECTORS];
    Vector odd[TILE_VECTORS];
} SumTile;

// Where a tile's vector lies, in pairs from the tile's start.
ALWAYS_INLINE int vector_place(int vector) {
    return SUM_LANES * (vector % 2) + SUM_PAIRS / 2 * (vector / 2);
}

ALWAYS_INLINE SumTile sum_changes(const uint8_t *weights, const FeatureChanges *changes) {
    SumTile tile = {0};
    for (int row = 0; row < changes->count; row++) {
        const uint8_t *added = weights + (size_t)SLAB_NEURONS * changes->added[row];
        const uint8_t *removed = weights + (size_t)SLAB_NEURONS * changes->removed[row];
#pragma GCC unroll 4
        for (int i = 0; i < TILE_VECTORS; i++) {
            Vector more = load(added + 2 * vector_place(i));
            Vector less = load(removed + 2 * vector_place(i));
            Vector odd =
                VECTOR(sub_epi16)(VECTOR(srli_epi16)(more, 8), VECTOR(srli_epi16)(less, 8));
            tile.pairs[i] = VECTOR(add_epi16)(tile.pairs[i], VECTOR(sub_epi16)(more, less));
            tile.odd[i] = VECTOR(add_epi16)(tile.odd[i], odd);
            // Without this, GCC copies every sum between registers in each round.
            __asm__("" : "+v"(tile.pairs[i]), "+v"(tile.odd[i]));
        }
    }
    return tile;
}

// Adds to some sums, and returns them clipped.
ALWAYS_INLINE Vector add_and_clip(int16_t *sums, Vector change) {
    Vector sum = VECTOR(add_epi16)(load(sums), change);
    store(sums, sum);
    return VECTOR(min_epi16)(VECTOR(max_epi16)(sum, (Vector){0}), VECTOR(set1_epi16)(INT8_MAX));
}

ALWAYS_INLINE Vector multiply(Vector a, Vector b) {
    return VECTOR(mulhrs_epi16)(VECTOR(slli_epi16)(a, 8), b);
}

ALWAYS_INLINE void update_slab(const NetworkSlab *slab, const FeatureChanges *changes,
                               SlabSums *sums, uint8_t *units) {
    for (int first = 0; first < SUM_PAIRS / 2; first += 2 * SUM_LANES) {
        SumTile tile = sum_changes((const uint8_t *)&slab->weights + 2 * first, changes);
        Vector even[TILE_VECTORS];
        Vector odd[TILE_VECTORS];
#pragma GCC unroll 4
        for (int i = 0; i < TILE_VECTORS; i++) {
            Vector change = VECTOR(sub_epi16)(tile.pairs[i], VECTOR(slli_epi16)(tile.odd[i], 8));
            even[i] = add_and_clip(sums->even + first + vector_place(i), change);
            odd[i] = add_and_clip(sums->odd + first + vector_place(i), tile.odd[i]);
        }
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            store(units + 2 * (first + SUM_LANES * i),
                  multiply(even[i], even[i + 2]) |
                      VECTOR(slli_epi16)(multiply(odd[i], odd[i + 2]), 8));
        }
    }
}

#ifdef SIMD_AVX512

// Each lane gains four products of a unit and a weight.
ALWAYS_INLINE Vector add_products(Vector sums, Vector units, const int8_t *weights) {
    return _mm512_dpbusd_epi32(sums, units, load(weights));
}

ALWAYS_INLINE int sum_lanes(Vector sums) {
    return _mm512_reduce_add_epi32(sums);
}

#else

// Units stay below 127, so that two products fit in 16 bits.
ALWAYS_INLINE Vector add_products(Vector sums, Vector units, const int8_t *weights) {
    return _mm256_add_epi32(
        sums, _mm256_madd_epi16(_mm256_maddubs_epi16(units, load(weights)), _mm256_set1_epi16(1)));
}

ALWAYS_INLINE int sum_lanes(Vector sums) {
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    __m128i two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)));
}

#endif

ALWAYS_INLINE Vector repeat_lane(const void *bytes) {
    int32_t lane;
    memcpy(&lane, bytes, sizeof lane);
    return VECTOR(set1_epi32)(lane);
}

// Several chains of sums hide the products' latency.
ALWAYS_INLINE void add_hidden_sums(const SlabReadout *readout, const uint8_t *units,
                                   int32_t *hidden) {
    enum { CHAINS = 4, VECTORS = HIDDEN_SIZE / WIDE_LANES, GROUPS_AT_ONCE = CHAINS / VECTORS };
    Vector sums[CHAINS] = {0};
#pragma GCC unroll 8
    for (int first = 0; first < SLAB_UNITS / UNITS_PER_GROUP; first += GROUPS_AT_ONCE) {
#pragma GCC unroll 4
        for (int i = 0; i < CHAINS; i++) {
            int group = first + i / VECTORS;
            sums[i] = add_products(sums[i], repeat_lane(units + UNITS_PER_GROUP * group),
                                   readout->hidden_weights[group][WIDE_LANES * (i % VECTORS)]);
        }
    }
#pragma GCC unroll 4
    for (int i = 0; i < CHAINS; i++) {
        int32_t *lanes = hidden + WIDE_LANES * (i % VECTORS);
        store(lanes, VECTOR(add_epi32)(load(lanes), sums[i]));
    }
}

// A dot product that is being summed, slab by slab.
typedef Vector DotProduct;

ALWAYS_INLINE DotProduct dot_add(DotProduct sums, const uint8_t *units, const int8_t *weights) {
#pragma GCC unroll 4
    for (size_t i = 0; i < SLAB_UNITS; i += sizeof(Vector)) {
        sums = add_products(sums, load(units + i), weights + i);
    }
    return sums;
}

ALWAYS_INLINE int dot_total(DotProduct sums) {
    return sum_lanes(sums);
}

ALWAYS_INLINE void find_second_sums(const ValueHead *head, const uint32_t *pairs, int32_t *second) {
    enum { VECTORS = SECOND_SIZE / WIDE_LANES };
    Vector sums[VECTORS] = {0};
#pragma GCC unroll 16
    for (int hidden = 0; hidden < HIDDEN_SIZE; hidden++) {
#pragma GCC unroll 4
        for (int i = 0; i < VECTORS; i++) {
            Vector weights = load(head->second_weights[hidden][WIDE_LANES * i]);
            sums[i] = VECTOR(add_epi32)(sums[i],
                                        VECTOR(madd_epi16)(repeat_lane(pairs + hidden), weights));
        }
    }
#pragma GCC unroll 4
    for (int i = 0; i < VECTORS; i++) {
        store(second + WIDE_LANES * i, sums[i]);
    }
}
