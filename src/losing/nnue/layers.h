// The arithmetic of the network's layers, once for each SIMD path. Both give the same bits.
#pragma once

#include "losing/nnue/evaluate.h"

// Rows of the hidden layer's weights.
typedef struct Rows {
    int count;
    uint16_t features[FEATURE_COUNT];
} Rows;

#ifdef SIMD_AVX2

// So many pairs of sums at a time stay in registers.
enum { SUM_LANES = 16, RUN_VECTORS = 4, RUN_PAIRS = SUM_LANES * RUN_VECTORS, UNIT_LANES = 32 };

ALWAYS_INLINE __m256i load(const void *values) {
    return _mm256_loadu_si256((const __m256i_u *)values);
}

ALWAYS_INLINE void store(void *values, __m256i vector) {
    _mm256_storeu_si256((__m256i_u *)values, vector);
}

typedef struct SumRun {
    __m256i even[RUN_VECTORS];
    __m256i odd[RUN_VECTORS];
} SumRun;

ALWAYS_INLINE void run_change(SumRun *run, const Network *network, int first, const Rows *rows,
                              bool adds) {
    for (int row = 0; row < rows->count; row++) {
        const int8_t *weights = &network->hidden_weights[rows->features[row]][2 * first];
#pragma GCC unroll 4
        for (int i = 0; i < RUN_VECTORS; i++) {
            __m256i pairs = load(weights + 2 * SUM_LANES * i);
            __m256i even = _mm256_maddubs_epi16(_mm256_set1_epi16(1), pairs);
            __m256i odd = _mm256_srai_epi16(pairs, 8);
            run->even[i] =
                adds ? _mm256_add_epi16(run->even[i], even) : _mm256_sub_epi16(run->even[i], even);
            run->odd[i] =
                adds ? _mm256_add_epi16(run->odd[i], odd) : _mm256_sub_epi16(run->odd[i], odd);
        }
    }
}

ALWAYS_INLINE void change_sums(const Network *network, const Rows *added, const Rows *removed,
                               Sums *sums) {
    for (int first = 0; first < SUM_PAIRS; first += RUN_PAIRS) {
        SumRun run;
#pragma GCC unroll 4
        for (int i = 0; i < RUN_VECTORS; i++) {
            run.even[i] = load(sums->even + first + SUM_LANES * i);
            run.odd[i] = load(sums->odd + first + SUM_LANES * i);
        }
        run_change(&run, network, first, added, true);
        run_change(&run, network, first, removed, false);
#pragma GCC unroll 4
        for (int i = 0; i < RUN_VECTORS; i++) {
            store(sums->even + first + SUM_LANES * i, run.even[i]);
            store(sums->odd + first + SUM_LANES * i, run.odd[i]);
        }
    }
}

ALWAYS_INLINE __m256i load_clipped(const int16_t *sums) {
    return _mm256_min_epi16(_mm256_max_epi16(load(sums), _mm256_setzero_si256()),
                            _mm256_set1_epi16(INT8_MAX));
}

ALWAYS_INLINE __m256i multiply_halves(const int16_t *sums) {
    return _mm256_mulhrs_epi16(_mm256_slli_epi16(load_clipped(sums), 8),
                               load_clipped(sums + SUM_PAIRS / 2));
}

ALWAYS_INLINE void find_units(const Sums *sums, uint8_t *units) {
#pragma GCC unroll 4
    for (int i = 0; i < UNIT_COUNT / 2; i += SUM_LANES) {
        store(units + 2 * i, _mm256_or_si256(multiply_halves(sums->even + i),
                                             _mm256_slli_epi16(multiply_halves(sums->odd + i), 8)));
    }
}

// Units stay below 127, so that two products fit in 16 bits.
ALWAYS_INLINE __m256i add_products(__m256i sums, __m256i units, const int8_t *weights) {
    return _mm256_add_epi32(
        sums, _mm256_madd_epi16(_mm256_maddubs_epi16(units, load(weights)), _mm256_set1_epi16(1)));
}

ALWAYS_INLINE void weigh_for_inner(const NetworkHead *head, const uint8_t *units, int32_t *inner) {
    __m256i low = _mm256_setzero_si256();
    __m256i high = low;
#pragma GCC unroll 4
    for (int group = 0; group < UNIT_COUNT / UNITS_PER_GROUP; group++) {
        int32_t four;
        memcpy(&four, units + UNITS_PER_GROUP * group, sizeof four);
        low = add_products(low, _mm256_set1_epi32(four), head->inner_weights[group][0]);
        high =
            add_products(high, _mm256_set1_epi32(four), head->inner_weights[group][INNER_SIZE / 2]);
    }
    store(inner, low);
    store(inner + INNER_SIZE / 2, high);
}

ALWAYS_INLINE int weigh_units(const uint8_t *units, const int8_t *weights) {
    __m256i sums = _mm256_setzero_si256();
#pragma GCC unroll 8
    for (int i = 0; i < UNIT_COUNT; i += UNIT_LANES) {
        sums = add_products(sums, load(units + i), weights + i);
    }
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    __m128i two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)));
}

#else

ALWAYS_INLINE void add_rows(const Network *network, const Rows *rows, int sign,
                            Sums *restrict sums) {
    for (int row = 0; row < rows->count; row++) {
        const int8_t *weights = network->hidden_weights[rows->features[row]];
        for (int i = 0; i < SUM_PAIRS; i++) {
            int16_t pair;
            memcpy(&pair, weights + 2 * i, sizeof pair);
            sums->even[i] = (int16_t)(sums->even[i] + sign * (int8_t)pair);
            sums->odd[i] = (int16_t)(sums->odd[i] + sign * (pair >> 8));
        }
    }
}

ALWAYS_INLINE void change_sums(const Network *network, const Rows *added, const Rows *removed,
                               Sums *sums) {
    add_rows(network, added, 1, sums);
    add_rows(network, removed, -1, sums);
}

ALWAYS_INLINE uint8_t multiply_halves(const int16_t *sums) {
    int product = clamp_int(sums[0], 0, INT8_MAX) * clamp_int(sums[SUM_PAIRS / 2], 0, INT8_MAX);
    return (uint8_t)((product + HIDDEN_ONE / 2) / HIDDEN_ONE);
}

ALWAYS_INLINE void find_units(const Sums *restrict sums, uint8_t *restrict units) {
    for (int i = 0; i < UNIT_COUNT / 2; i++) {
        units[2 * i] = multiply_halves(sums->even + i);
        units[2 * i + 1] = multiply_halves(sums->odd + i);
    }
}

ALWAYS_INLINE void weigh_for_inner(const NetworkHead *head, const uint8_t *units,
                                   int32_t *restrict inner) {
    memset(inner, 0, INNER_SIZE * sizeof *inner);
    for (int group = 0; group < UNIT_COUNT / UNITS_PER_GROUP; group++) {
        const uint8_t *four = units + UNITS_PER_GROUP * group;
        for (int i = 0; i < INNER_SIZE; i++) {
            const int8_t *weights = head->inner_weights[group][i];
            inner[i] += four[0] * weights[0] + four[1] * weights[1] + four[2] * weights[2] +
                        four[3] * weights[3];
        }
    }
}

ALWAYS_INLINE int weigh_units(const uint8_t *units, const int8_t *weights) {
    int sum = 0;
    for (int i = 0; i < UNIT_COUNT; i++) {
        sum += units[i] * weights[i];
    }
    return sum;
}

#endif
