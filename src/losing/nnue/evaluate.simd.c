#include "losing/nnue/evaluate.h"

#ifdef SIMD_AVX2

enum { LANES = 16, VECTORS = HIDDEN_SIZE / LANES };

typedef struct Sums {
    __m256i vectors[VECTORS];
} Sums;

ALWAYS_INLINE __m256i load(const int16_t *values) {
    return _mm256_loadu_si256((const __m256i_u *)values);
}

ALWAYS_INLINE void sums_load(Sums *sums, const int16_t *values) {
#pragma GCC unroll 16
    for (int i = 0; i < VECTORS; i++) {
        sums->vectors[i] = load(values + LANES * i);
    }
}

ALWAYS_INLINE void sums_add(Sums *sums, const int16_t *row, int sign) {
    __m256i signs = _mm256_set1_epi16((int16_t)sign);
#pragma GCC unroll 16
    for (int i = 0; i < VECTORS; i++) {
        sums->vectors[i] =
            _mm256_add_epi16(sums->vectors[i], _mm256_sign_epi16(load(row + LANES * i), signs));
    }
}

ALWAYS_INLINE void sums_store(const Sums *sums, int16_t *values, int16_t *clipped) {
#pragma GCC unroll 16
    for (int i = 0; i < VECTORS; i++) {
        __m256i positive = _mm256_max_epi16(sums->vectors[i], _mm256_setzero_si256());
        _mm256_storeu_si256((__m256i_u *)(values + LANES * i), sums->vectors[i]);
        _mm256_storeu_si256((__m256i_u *)(clipped + LANES * i),
                            _mm256_min_epi16(positive, _mm256_set1_epi16(HIDDEN_ONE)));
    }
}

ALWAYS_INLINE void weigh_hidden(const Network *network, const int16_t *hidden, int32_t *inner) {
    __m256i halves[2] = {_mm256_setzero_si256(), _mm256_setzero_si256()};
#pragma GCC unroll 8
    for (int pair = 0; pair < HIDDEN_SIZE / 2; pair++) {
        int32_t both;
        memcpy(&both, hidden + 2 * pair, sizeof both);
        for (int half = 0; half < 2; half++) {
            __m256i weights = load(network->inner_weights[pair][half * INNER_SIZE / 2]);
            halves[half] =
                _mm256_add_epi32(halves[half], _mm256_madd_epi16(_mm256_set1_epi32(both), weights));
        }
    }
    _mm256_storeu_si256((__m256i_u *)inner, halves[0]);
    _mm256_storeu_si256((__m256i_u *)(inner + INNER_SIZE / 2), halves[1]);
}

#else

typedef struct Sums {
    int16_t values[HIDDEN_SIZE];
} Sums;

ALWAYS_INLINE void sums_load(Sums *sums, const int16_t *values) {
    memcpy(sums->values, values, sizeof sums->values);
}

ALWAYS_INLINE void sums_add(Sums *sums, const int16_t *row, int sign) {
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        sums->values[i] = (int16_t)(sums->values[i] + sign * row[i]);
    }
}

ALWAYS_INLINE void sums_store(const Sums *sums, int16_t *values, int16_t *clipped) {
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        values[i] = sums->values[i];
        clipped[i] = (int16_t)min_int(max_int(sums->values[i], 0), HIDDEN_ONE);
    }
}

ALWAYS_INLINE void weigh_hidden(const Network *network, const int16_t *hidden, int32_t *inner) {
    memset(inner, 0, INNER_SIZE * sizeof *inner);
    for (int pair = 0; pair < HIDDEN_SIZE / 2; pair++) {
        for (int unit = 0; unit < INNER_SIZE; unit++) {
            const int16_t *weights = network->inner_weights[pair][unit];
            inner[unit] += hidden[2 * pair] * weights[0] + hidden[2 * pair + 1] * weights[1];
        }
    }
}

#endif

ALWAYS_INLINE void update_hidden(const Network *network, Accumulator *accumulator, int flip,
                                 const Features *features, int16_t *hidden) {
    const Bits64 *now = features->planes;
    Bits64 *before = accumulator->features.planes;
    unsigned changed_planes = 0;
#pragma GCC unroll 20
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        changed_planes |= (unsigned)(now[plane] != before[plane]) << plane;
    }
    Sums sums;
    sums_load(&sums, accumulator->sums);
    // One loop for all planes, since the end of each of many short ones would be mispredicted.
    while (changed_planes) {
        int plane = __builtin_ctz(changed_planes);
        Bits64 changed = now[plane] ^ before[plane];
        int index = bits64_first(changed);
        before[plane] ^= bits64_of(index);
        changed_planes ^= (unsigned)(changed == bits64_of(index)) << plane;
        sums_add(&sums, network->hidden_weights[64 * plane + (index ^ flip)],
                 2 * (int)(now[plane] >> index & 1) - 1);
    }
    sums_store(&sums, accumulator->sums, hidden);
}

int SIMD_NAME(evaluate_features)(Evaluator *evaluator, Color side, const Features *features) {
    const Network *network = evaluator->network;
    int16_t hidden[HIDDEN_SIZE];
    update_hidden(network, &evaluator->by_side[side], features_flip(side), features, hidden);
    int32_t inner[INNER_SIZE];
    weigh_hidden(network, hidden, inner);
    int32_t output = network->output_bias * INNER_ONE;
    for (int unit = 0; unit < INNER_SIZE; unit++) {
        int32_t sum = (inner[unit] + network->inner_biases[unit] * HIDDEN_ONE) >> INNER_SHIFT;
        output += min_int(max_int(sum, 0), INNER_ONE) * network->output_weights[unit];
    }
    int score = output / (INNER_ONE * OUTPUT_WEIGHT_ONE / CENTIPAWNS_PER_LOGIT);
    return max_int(-MAX_NETWORK_SCORE, min_int(score, MAX_NETWORK_SCORE));
}
