// The NNUE in floating point, as it is trained. losing/nnue/network.h describes its layers.
#pragma once

#include "losing/nnue/network.h"
#include "losing/training/samples.h"

typedef struct ModelValueHead {
    float hidden_weights[HIDDEN_SIZE][UNIT_COUNT];
    float uncertainty_weights[DEVIATIONS][UNIT_COUNT];
    float hidden_biases[HIDDEN_SIZE];
    float output_weights[HIDDEN_SIZE];
    float uncertainty_biases[DEVIATIONS];
    float output_bias;
    float padding[13]; // to a whole cache line
} ModelValueHead;

// Serves for parameters, their gradients and the optimiser's averages alike.
typedef struct Model {
    float transformer_weights[FEATURE_COUNT][ACCUMULATOR_SIZE];
    float transformer_biases[ACCUMULATOR_SIZE];
    float origin_weights[MOVE_ORIGINS][UNIT_COUNT];
    float target_weights[MOVE_TARGETS][UNIT_COUNT];
    float kind_logits[MOVE_KINDS];
    ModelValueHead value_heads[PHASES];
} Model;

_Static_assert(sizeof(ModelValueHead) % CACHE_LINE == 0 && sizeof(Model) % CACHE_LINE == 0,
               "as in a Network");

enum { MODEL_SIZE = sizeof(Model) / sizeof(float) };

typedef union ModelValues {
    Model model;
    float values[MODEL_SIZE];
} ModelValues;

void model_randomise(Model *model, uint64_t seed);

void model_quantise(const Model *model, Network *network);

// Dequantises a network, to go on training from it.
void model_dequantise(const Network *network, Model *model);

typedef struct Loss {
    // The squared error of the predicted result, from 0 to 1, against a blend of the search's score
    // and the TD(lambda) return.
    double value;
    // The cross-entropy of the search's move; 0 in a lost position, where no move is good.
    double policy;
    // The Poisson loss of the uncertainties, against how far the search's score lies from the
    // network's.
    double uncertainty;
} Loss;

// The weights in the total loss, where that of the value is 1.
static const float POLICY_SHARE = 0.01F;
static const float UNCERTAINTY_SHARE = 0.005F;

// Adds one sample's losses to `loss` and, unless `gradient` is NULL, the total loss's gradient to
// it.
SIMD_DECLARE(void, model_loss, const Model *model, const Sample *sample, bool is_mirrored,
             Loss *loss, Model *gradient);

typedef struct Optimiser {
    ModelValues weights;
    ModelValues momentum;
    ModelValues variance;
} Optimiser;

// One step of AdamW. It clears the gradient.
SIMD_DECLARE(void, model_step, Optimiser *optimiser, ModelValues *gradient, float rate);
