// The NNUE in floating point, with the state of its optimiser. losing/nnue/network.h describes its
// layers.
#pragma once

#include "losing/nnue/network.h"

enum {
    READOUT_SIZE = HIDDEN_SIZE + DEVIATIONS, // the neurons that read all units
    // The transformer is trained in strips of so many neurons, whose data fit in the cache.
    STRIP_NEURONS = 64,
    SLAB_STRIPS = SLAB_NEURONS / STRIP_NEURONS,
};

// AdamW keeps three numbers for each parameter.
typedef enum AdamPart { ADAM_WEIGHT, ADAM_MOMENTUM, ADAM_VARIANCE, ADAM_PARTS } AdamPart;

typedef struct ModelValueHead {
    float readout_weights[MAX_SLABS][READOUT_SIZE][SLAB_UNITS]; // the hidden neurons first
    float second_weights[2 * HIDDEN_SIZE][SECOND_SIZE]; // of the hidden neurons, then their squares
    float second_biases[SECOND_SIZE];
    float second_outputs[SECOND_SIZE];
    float output_weights[HIDDEN_SIZE];
    float readout_biases[READOUT_SIZE];
    float output_bias;
    float padding[13]; // to a whole cache line
} ModelValueHead;

// All but the transformer. It serves for gradients too.
typedef struct ModelHeads {
    float origin_weights[MOVE_ORIGINS][SLAB_UNITS];
    float target_weights[MOVE_TARGETS][SLAB_UNITS];
    float kind_logits[MOVE_KINDS];
    ModelValueHead value_heads[PHASES];
} ModelHeads;

enum { HEAD_PARAMETERS = sizeof(ModelHeads) / sizeof(float) };

typedef union HeadValues {
    ModelHeads heads;
    float values[HEAD_PARAMETERS];
} HeadValues;

typedef struct ModelStrip {
    float rows[FEATURE_COUNT][ADAM_PARTS][STRIP_NEURONS];
    float biases[ADAM_PARTS][STRIP_NEURONS];
} ModelStrip;

// Only the strips of `slab_count` slabs are ever touched.
typedef struct Model {
    _Alignas(CACHE_LINE) int32_t slab_count;
    _Alignas(CACHE_LINE) HeadValues parts[ADAM_PARTS];
    ModelStrip strips[MAX_SLABS * SLAB_STRIPS];
} Model;

_Static_assert(sizeof(ModelHeads) % CACHE_LINE == 0, "rows begin on cache lines");

// Rounds to the nearest integer within a limit, in a way that the compiler can vectorise.
ALWAYS_INLINE int round_within(float value, int limit) {
    float most = (float)limit;
    value = value < most ? value : most;
    return (int)((value > -most ? value : -most) + most + 0.5F) - limit;
}

ALWAYS_INLINE uint8_t *strip_weights_in(Network *network, int strip, int feature) {
    return &network->slabs[strip / SLAB_STRIPS]
                .weights[feature][strip % SLAB_STRIPS * STRIP_NEURONS];
}

ALWAYS_INLINE void quantise_strip_row(const float *restrict exact, uint8_t *restrict rounded) {
    for (int i = 0; i < STRIP_NEURONS; i++) {
        rounded[i] =
            (uint8_t)(round_within(exact[i] * TRANSFORMER_ONE, INT8_MAX) + TRANSFORMER_ZERO);
    }
}

ALWAYS_INLINE int16_t *strip_biases_in(Network *network, int strip) {
    return &network->slabs[strip / SLAB_STRIPS].biases[strip % SLAB_STRIPS * STRIP_NEURONS];
}

ALWAYS_INLINE void quantise_strip_biases(const float *restrict exact, int16_t *restrict rounded) {
    for (int i = 0; i < STRIP_NEURONS; i++) {
        rounded[i] = (int16_t)round_within(exact[i] * TRANSFORMER_ONE, INT16_MAX);
    }
}

// Sets the weights of a zeroed model: those that the parent has to its own, and the rest at random,
// in such a way that the model at first judges as the parent does. `parent` may be NULL, and has no
// more than `slab_count` slabs.
void model_start(Model *model, const Network *parent, int slab_count, uint64_t seed);

// The network must have the model's number of slabs.
void model_quantise(const Model *model, Network *network);

// The same for all but the transformer.
void model_quantise_heads(const Model *model, Network *network);
