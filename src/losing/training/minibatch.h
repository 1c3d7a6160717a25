// One step of training. Threads first take shards of the minibatch through the network and back as
// far as the transformer's sums (backprop.simd.c). They then take strips of the transformer, and
// update each from all the shards (adam.simd.c).
//
// The forward pass is the engine's own, on the quantised weights, so the loss is that of the
// network as it will play. The gradient passes straight through the rounding, to the exact weights.
#pragma once

#include "losing/training/model.h"
#include "losing/training/samples.h"

enum {
    MAX_SHARD_SAMPLES = 2048,
    // The transformer's deltas are integers, which are quicker to sum, and exact in any order.
    DELTA_ONE = 4096,
    MAX_DELTA = 2047,
    BIAS_FEATURE = FEATURE_COUNT, // is active in every sample
};

typedef struct Loss {
    // The squared error of the predicted result, from 0 to 1, against a blend of the search's score
    // and the TD(lambda) return. It is only reported: the gradient is that of the cross-entropy,
    // which does not vanish where the network is sure and wrong.
    double value;
    // The cross-entropy of the search's move; 0 in a lost position, where no move is good.
    double policy;
    // The Poisson loss of the uncertainties, against how far the search's score lies from the
    // network's.
    double uncertainty;
} Loss;

// The weights in the total loss.
static const float VALUE_SHARE = 0.34F;
static const float POLICY_SHARE = 0.01F;
static const float UNCERTAINTY_SHARE = 0.005F;

// The gradient of the total loss over some samples. A delta is its derivative by a neuron's sum.
// The spare places keep the rows from competing for the same sets of the cache.
typedef struct Shard {
    _Alignas(CACHE_LINE) HeadValues gradient; // the step clears it
    int16_t deltas[MAX_SLABS * SLAB_STRIPS][MAX_SHARD_SAMPLES + 1][STRIP_NEURONS];
    // The samples in which each feature is active.
    uint16_t sample_counts[FEATURE_COUNT + 1];
    uint16_t samples_with[FEATURE_COUNT + 1][MAX_SHARD_SAMPLES + CACHE_LINE / 2];
} Shard;

typedef struct Minibatch {
    Model *model;
    Network *network; // the model, quantised
    Shard *shards;
    int shard_count;
    float rate; // of learning
} Minibatch;

// Returns the sum of the samples' losses. Unless `shard` is NULL, it gets their gradient. Every
// other sample is seen with its files mirrored.
SIMD_DECLARE(Loss, backprop_samples, const Minibatch *batch, const Sample *samples, int count,
             Shard *shard);

// One step of AdamW for a part of the model, which they also quantise into the network.
SIMD_DECLARE(void, adam_step_strip, const Minibatch *batch, int strip);
SIMD_DECLARE(void, adam_step_heads, const Minibatch *batch);
