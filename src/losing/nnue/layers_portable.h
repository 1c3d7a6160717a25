// The arithmetic of the NNUE's layers, in plain C.
#pragma once

#include "losing/nnue/evaluate.h"

ALWAYS_INLINE uint8_t multiply_halves(const int16_t *sums) {
    int product = clamp_int(sums[0], 0, INT8_MAX) * clamp_int(sums[SUM_PAIRS / 2], 0, INT8_MAX);
    return (uint8_t)((product + TRANSFORMER_ONE / 2) / TRANSFORMER_ONE);
}

ALWAYS_INLINE void update_slab(const NetworkSlab *slab, const FeatureChanges *changes,
                               SlabSums *restrict sums, uint8_t *restrict units) {
    for (int row = 0; row < changes->count; row++) {
        const uint8_t *added = slab->weights[changes->added[row]];
        const uint8_t *removed = slab->weights[changes->removed[row]];
        for (int i = 0; i < SUM_PAIRS; i++) {
            uint16_t more;
            uint16_t less;
            memcpy(&more, added + 2 * i, sizeof more);
            memcpy(&less, removed + 2 * i, sizeof less);
            sums->even[i] = (int16_t)(sums->even[i] + (more & 255) - (less & 255));
            sums->odd[i] = (int16_t)(sums->odd[i] + (more >> 8) - (less >> 8));
        }
    }
    for (int i = 0; i < SLAB_UNITS / 2; i++) {
        units[2 * i] = multiply_halves(sums->even + i);
        units[2 * i + 1] = multiply_halves(sums->odd + i);
    }
}

ALWAYS_INLINE void add_hidden_sums(const SlabReadout *readout, const uint8_t *units,
                                   int32_t *restrict hidden) {
    for (int group = 0; group < SLAB_UNITS / UNITS_PER_GROUP; group++) {
        const uint8_t *four = units + UNITS_PER_GROUP * group;
        for (int i = 0; i < HIDDEN_SIZE; i++) {
            const int8_t *weights = readout->hidden_weights[group][i];
            hidden[i] += four[0] * weights[0] + four[1] * weights[1] + four[2] * weights[2] +
                         four[3] * weights[3];
        }
    }
}

// A dot product that is being summed, slab by slab.
typedef int DotProduct;

ALWAYS_INLINE DotProduct dot_add(DotProduct sum, const uint8_t *units, const int8_t *weights) {
    for (int i = 0; i < SLAB_UNITS; i++) {
        sum += units[i] * weights[i];
    }
    return sum;
}

ALWAYS_INLINE int dot_total(DotProduct sum) {
    return sum;
}

// Each pair has a hidden neuron in its low 16 bits, and the neuron's square above.
ALWAYS_INLINE void find_second_sums(const ValueHead *head, const uint32_t *pairs,
                                    int32_t *restrict second) {
    memset(second, 0, SECOND_SIZE * sizeof *second);
    for (int hidden = 0; hidden < HIDDEN_SIZE; hidden++) {
        for (int i = 0; i < SECOND_SIZE; i++) {
            const int16_t *weights = head->second_weights[hidden][i];
            second[i] +=
                (int16_t)pairs[hidden] * weights[0] + (int16_t)(pairs[hidden] >> 16) * weights[1];
        }
    }
}
