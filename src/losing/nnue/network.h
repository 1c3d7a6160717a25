// The network that evaluates Losing Chess, in whole numbers. docs/losing-engine.md has its file
// format.
#pragma once

#include "losing/nnue/features.h"

enum {
    HIDDEN_SIZE = 128,
    INNER_SIZE = 16,
    // What stands for 1 in each layer's weights, and in the inner layer's activations.
    HIDDEN_ONE = 255,
    INNER_WEIGHT_ONE = 512,
    INNER_SHIFT = 7,
    INNER_ONE = HIDDEN_ONE * INNER_WEIGHT_ONE >> INNER_SHIFT,
    OUTPUT_WEIGHT_ONE = 256,
    // The output is the logarithm of the odds, and this is a unit of it in centipawns.
    CENTIPAWNS_PER_LOGIT = 200,
    MAX_NETWORK_SCORE = 4000,
};

// Both layers' activations are clipped to the range from 0 to 1.
typedef struct Network {
    int16_t hidden_weights[FEATURE_COUNT][HIDDEN_SIZE];
    int16_t hidden_biases[HIDDEN_SIZE];
    int16_t inner_weights[HIDDEN_SIZE / 2][INNER_SIZE][2]; // in pairs of hidden units
    int16_t inner_biases[INNER_SIZE];
    int16_t output_weights[INNER_SIZE];
    int16_t output_bias;
} Network;

// Each returns a network for the caller to free(), or NULL.

// From a file or, for a NULL path, the one that is built in.
Network *network_load(const char *path, Error *error);

// One that only counts the squares that each side attacks, from which training starts.
Network *network_untrained(Error *error);

bool network_save(const Network *network, const char *path, Error *error);
