// The network in floating point, as it is trained.
#pragma once

#include "losing/nnue/network.h"
#include "study/training/samples.h"

typedef struct ModelHead {
    float inner_weights[INNER_SIZE][UNIT_COUNT];
    float uncertainty_weights[DEVIATIONS][UNIT_COUNT];
    float inner_biases[INNER_SIZE];
    float output_weights[INNER_SIZE];
    float uncertainty_biases[DEVIATIONS];
    float output_bias;
    float padding[13]; // to a whole cache line
} ModelHead;

// Serves for parameters, their gradients and the optimiser's averages alike.
typedef struct Model {
    float hidden_weights[FEATURE_COUNT][HIDDEN_SIZE];
    float hidden_biases[HIDDEN_SIZE];
    float origin_weights[MOVE_ORIGINS][UNIT_COUNT];
    float target_weights[MOVE_TARGETS][UNIT_COUNT];
    float kind_ratings[MOVE_KINDS];
    ModelHead heads[PHASES];
} Model;

_Static_assert(sizeof(ModelHead) % CACHE_LINE == 0 && sizeof(Model) % CACHE_LINE == 0,
               "as in a Network");

enum { MODEL_SIZE = sizeof(Model) / sizeof(float) };

typedef union ModelValues {
    Model model;
    float values[MODEL_SIZE];
} ModelValues;

void model_randomise(Model *model, uint64_t seed);

void model_quantise(const Model *model, Network *network);

// The reverse, as nearly as rounding allows.
void model_restore(const Network *network, Model *model);

typedef struct Loss {
    // The squared error of the predicted score of the game, from 0 to 1, against a blend of the
    // search's score and the outlook.
    double value;
    // The cross-entropy of the search's move; 0 in a lost position, where no move is good.
    double policy;
    // The Poisson loss of the swings, against how far the search's score lies from the predicted.
    double swing;
} Loss;

static const float POLICY_SHARE = 0.01F;
static const float SWING_SHARE = 0.005F;

// Adds to `loss` and, unless it is NULL, to `gradient`: that of the losses' sum, by their shares.
SIMD_DECLARE(void, model_loss, const Model *model, const Sample *sample, bool is_mirrored,
             Loss *loss, Model *gradient);

typedef struct Optimiser {
    ModelValues weights;
    ModelValues momentum;
    ModelValues variance;
} Optimiser;

// One step of AdamW. It clears the gradient.
SIMD_DECLARE(void, model_step, Optimiser *optimiser, ModelValues *gradient, float rate);
