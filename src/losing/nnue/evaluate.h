// Incremental inference. The hidden layer's sums are kept from the last position that was evaluated
// with the same side to move, and only the features that differ are added or taken away. A line of
// forced captures therefore costs nothing until it ends.
#pragma once

#include "losing/nnue/network.h"

typedef struct Accumulator {
    int16_t sums[HIDDEN_SIZE]; // they wrap around, so that every change can be undone
    Features features;
} Accumulator;

typedef struct Evaluator {
    Accumulator by_side[2];
    const Network *network;
} Evaluator;

static inline void evaluator_start(Evaluator *evaluator, const Network *network) {
    evaluator->network = network;
    for (Color side = WHITE; side <= BLACK; side++) {
        memcpy(evaluator->by_side[side].sums, network->hidden_biases,
               sizeof network->hidden_biases);
        evaluator->by_side[side].features = (Features){{0}};
    }
}

// In centipawns for the side to move.
SIMD_DECLARE(int, evaluate_features, Evaluator *evaluator, Color side, const Features *features);
