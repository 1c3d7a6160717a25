// The arithmetic of the NNUE's layers, in WebAssembly's SIMD. That has no product of bytes, so
// units and weights are widened to 16 bits as they are loaded. layers_portable.h says the same in
// plain C.
#pragma once

#include <wasm_simd128.h>

#include "losing/nnue/evaluate.h"

typedef uint16_t Shorts __attribute__((vector_size(16), aligned(1), may_alias));

enum { SHORT_LANES = 8, INT_LANES = 4, TILE_VECTORS = 4 };

ALWAYS_INLINE Shorts add_and_clip(int16_t *sums, Shorts change) {
    v128_t sum = (v128_t)(*(Shorts *)sums += change);
    return (Shorts)wasm_i16x8_min(wasm_i16x8_max(sum, wasm_i16x8_splat(0)),
                                  wasm_i16x8_splat(INT8_MAX));
}

// The sums of a cache line of weights. Two side by side are added as one number. The odd ones are
// also summed alone, and the difference then gives the even ones.
typedef struct LineSums {
    Shorts pairs[TILE_VECTORS];
    Shorts odd[TILE_VECTORS];
} LineSums;

// With two rows in one round, as in AVX2, browsers run out of registers.
ALWAYS_INLINE void sum_rows(LineSums *sums, const uint8_t *weights, const uint16_t *features,
                            int count, bool adds) {
#pragma clang loop unroll(disable)
    for (int n = 0; n < count; n++) {
        const Shorts *row = (const Shorts *)(weights + SLAB_NEURONS * features[n]);
#pragma GCC unroll 4
        for (int i = 0; i < TILE_VECTORS; i++) {
            sums->pairs[i] += adds ? row[i] : -row[i];
            sums->odd[i] += adds ? row[i] >> 8 : -(row[i] >> 8);
        }
    }
}

ALWAYS_INLINE void update_tile(const uint8_t *weights, const FeatureChanges *changes, int16_t *even,
                               int16_t *odd, Shorts *clipped) {
    LineSums sums = {0};
    sum_rows(&sums, weights, changes->added, changes->added_count, true);
    sum_rows(&sums, weights, changes->removed, changes->removed_count, false);
    uint16_t zeros = (uint16_t)((changes->added_count - changes->removed_count) * TRANSFORMER_ZERO);
#pragma GCC unroll 4
    for (int i = 0; i < TILE_VECTORS; i++) {
        Shorts even_sums = sums.pairs[i] - (sums.odd[i] << 8);
        clipped[2 * i] = add_and_clip(even + SHORT_LANES * i, even_sums - zeros);
        clipped[2 * i + 1] = add_and_clip(odd + SHORT_LANES * i, sums.odd[i] - zeros);
    }
}

ALWAYS_INLINE void update_slab(const NetworkSlab *slab, const FeatureChanges *changes,
                               SlabSums *restrict sums, uint8_t *restrict units) {
    enum { HALF = SLAB_UNITS / SHORT_LANES };
    Shorts clipped[2 * HALF]; // even and odd neurons by turns
    for (int first = 0; first < SUM_PAIRS; first += TILE_VECTORS * SHORT_LANES) {
        update_tile((const uint8_t *)&slab->weights + 2 * first, changes, sums->even + first,
                    sums->odd + first, clipped + 2 * first / SHORT_LANES);
    }
#pragma GCC unroll 8
    for (int i = 0; i < HALF; i += 2) {
        Shorts even = clipped[i] * clipped[HALF + i] + TRANSFORMER_ONE / 2;
        Shorts odd = clipped[i + 1] * clipped[HALF + i + 1] + TRANSFORMER_ONE / 2;
        ((Shorts *)units)[i / 2] = even / TRANSFORMER_ONE | odd / TRANSFORMER_ONE << 8;
    }
}

// Each lane gains two products.
ALWAYS_INLINE v128_t add_products(v128_t sums, v128_t a, v128_t b) {
    return wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(a, b));
}

// A bit for each group with a unit that is not 0. Units stay below 128, so no lane is negative.
ALWAYS_INLINE uint32_t find_used_groups(const uint8_t *units) {
    _Static_assert(SLAB_UNITS / UNITS_PER_GROUP == 32, "the groups fill the result");
    uint32_t used = 0;
#pragma GCC unroll 8
    for (int first = 0; first < 32; first += INT_LANES) {
        v128_t groups = wasm_v128_load(units + UNITS_PER_GROUP * first);
        used |= wasm_i32x4_bitmask(wasm_i32x4_gt(groups, wasm_i32x4_splat(0))) << first;
    }
    return used;
}

// A vector has one group's weights for two neurons, and so each neuron has two lanes of sums.
// Groups of zeros are passed over.
ALWAYS_INLINE void add_hidden_sums(const SlabReadout *readout, const uint8_t *units,
                                   int32_t *restrict hidden) {
    enum { VECTORS = HIDDEN_SIZE / 2 };
    v128_t sums[VECTORS] = {0};
    for (uint32_t used = find_used_groups(units); used; used &= used - 1) {
        int group = __builtin_ctz(used);
        v128_t four =
            wasm_u16x8_extend_low_u8x16(wasm_v128_load32_splat(units + UNITS_PER_GROUP * group));
        const int8_t *weights = readout->hidden_weights[group][0];
#pragma GCC unroll 8
        for (int i = 0; i < VECTORS; i++) {
            sums[i] = add_products(sums[i], four, wasm_i16x8_load8x8(weights + SHORT_LANES * i));
        }
    }
#pragma GCC unroll 4
    for (int i = 0; i < VECTORS; i += 2) {
        v128_t whole = wasm_i32x4_add(wasm_i32x4_shuffle(sums[i], sums[i + 1], 0, 2, 4, 6),
                                      wasm_i32x4_shuffle(sums[i], sums[i + 1], 1, 3, 5, 7));
        wasm_v128_store(hidden + 2 * i, wasm_i32x4_add(wasm_v128_load(hidden + 2 * i), whole));
    }
}

// A dot product that is being summed, slab by slab.
typedef v128_t DotProduct;

ALWAYS_INLINE DotProduct dot_add(DotProduct sums, const uint8_t *units, const int8_t *weights) {
#pragma GCC unroll 16
    for (int i = 0; i < SLAB_UNITS; i += SHORT_LANES) {
        sums = add_products(sums, wasm_u16x8_load8x8(units + i), wasm_i16x8_load8x8(weights + i));
    }
    return sums;
}

ALWAYS_INLINE int dot_total(DotProduct sums) {
    return sums[0] + sums[1] + sums[2] + sums[3];
}

ALWAYS_INLINE void find_second_sums(const ValueHead *head, const uint32_t *pairs,
                                    int32_t *restrict second) {
    v128_t sums[SECOND_SIZE / INT_LANES] = {0};
#pragma clang loop unroll(disable)
    for (int hidden = 0; hidden < HIDDEN_SIZE; hidden++) {
        v128_t pair = wasm_v128_load32_splat(pairs + hidden);
        const int16_t *weights = head->second_weights[hidden][0];
#pragma GCC unroll 8
        for (int i = 0; i < SECOND_SIZE / INT_LANES; i++) {
            sums[i] = add_products(sums[i], pair, wasm_v128_load(weights + SHORT_LANES * i));
        }
    }
    memcpy(second, sums, sizeof sums);
}
