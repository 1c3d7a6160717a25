// The network in floating point, as it is trained.
#pragma once

#include "losing/nnue/network.h"
#include "study/training/samples.h"

// Serves for parameters, their gradients and the optimiser's averages alike.
typedef struct Model {
    float hidden_weights[FEATURE_COUNT][HIDDEN_SIZE];
    float hidden_biases[HIDDEN_SIZE];
    float inner_weights[INNER_SIZE][HIDDEN_SIZE];
    float inner_biases[INNER_SIZE];
    float output_weights[INNER_SIZE];
    float output_bias;
    float padding[15]; // to a whole cache line
} Model;

enum { MODEL_SIZE = sizeof(Model) / sizeof(float) };

typedef union ModelValues {
    Model model;
    float values[MODEL_SIZE];
} ModelValues;

void model_randomise(Model *model, uint64_t seed);

void model_quantise(const Model *model, Network *network);

// The squared error of the predicted score of the game, from 0 to 1, against a blend of the
// search's score and the result. Unless `gradient` is NULL, the error's gradient is added to it.
// The rules are the same in a mirror, so each sample may be seen either way.
SIMD_DECLARE(float, model_loss, const Model *model, const Sample *sample, bool is_mirrored,
             Model *gradient);

typedef struct Optimiser {
    ModelValues weights;
    ModelValues momentum;
    ModelValues variance;
} Optimiser;

// One step of AdamW. It clears the gradient.
SIMD_DECLARE(void, model_step, Optimiser *optimiser, ModelValues *gradient, float rate);
