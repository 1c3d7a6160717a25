// The quantised weights of the NNUE (efficiently updatable neural network) for Losing Chess.
//
// The feature transformer sums the weights of the active features into an accumulator. Its two
// halves are clipped to 0-1 and multiplied pairwise, which gives the *units*. These feed a value
// head, for the score and its uncertainty, and a policy head, for a logit of each move. A Network
// is also the file's layout: see docs/losing-network.md.
#pragma once

#include "losing/nnue/features.h"

enum {
    ACCUMULATOR_SIZE = 256,
    UNIT_COUNT = ACCUMULATOR_SIZE / 2, // the feature transformer's outputs
    HIDDEN_SIZE = 16,                  // the value head's hidden layer
    UNITS_PER_GROUP = 4,               // so many byte products are summed in one 32-bit lane
    PHASES = 4,
    // Quantisation: the integer that stands for 1.0 in each layer's weights and activations.
    TRANSFORMER_ONE = 128,
    HIDDEN_WEIGHT_ONE = 64,
    HIDDEN_SHIFT = 3,
    HIDDEN_ONE = TRANSFORMER_ONE * HIDDEN_WEIGHT_ONE >> HIDDEN_SHIFT,
    OUTPUT_WEIGHT_ONE = 256,
    POLICY_WEIGHT_ONE = 32,
    LOGIT_ONE = TRANSFORMER_ONE * POLICY_WEIGHT_ONE,
    // The value head gives a logit, the logarithm of the odds of winning.
    CENTIPAWNS_PER_LOGIT = 200,
    MAX_NETWORK_SCORE = 4000,
};

// The two uncertainties: how far a short search is expected to fall below the network's score, and
// to rise above it.
typedef enum Deviation { FALL, RISE, DEVIATIONS } Deviation;

// The score and the uncertainties, for one phase of the game (an output bucket).
typedef struct ValueHead {
    int8_t hidden_weights[UNIT_COUNT / UNITS_PER_GROUP][HIDDEN_SIZE][UNITS_PER_GROUP];
    int8_t uncertainty_weights[DEVIATIONS][UNIT_COUNT]; // give the binary logarithm
    int16_t uncertainty_biases[DEVIATIONS];             // in LOGIT_ONE
    int16_t hidden_biases[HIDDEN_SIZE];                 // in HIDDEN_ONE
    int16_t output_weights[HIDDEN_SIZE];
    int16_t output_bias;
    int16_t padding[29]; // to a whole cache line
} ValueHead;

static inline int network_phase(const LosingBoard *board) {
    int men = bb_count(losing_occupied(board));
    return (men > 5) + (men > 11) + (men > 19);
}

typedef struct Network {
    int8_t transformer_weights[FEATURE_COUNT][ACCUMULATOR_SIZE];
    int16_t transformer_biases[ACCUMULATOR_SIZE];
    // The policy head. A move's logit is the sum of one term from each: see MoveFeatures.
    int8_t origin_weights[MOVE_ORIGINS][UNIT_COUNT];
    int8_t target_weights[MOVE_TARGETS][UNIT_COUNT];
    int16_t kind_logits[MOVE_KINDS];
    ValueHead value_heads[PHASES];
} Network;

_Static_assert(sizeof(ValueHead) % CACHE_LINE == 0 && sizeof(Network) % CACHE_LINE == 0,
               "rows begin on cache lines");

// Each returns a network for network_free, or NULL.

// With every weight and bias 0.
Network *network_new(Error *error);

// From a file or, for a NULL path, the one that is built in.
Network *network_load(const char *path, Error *error);

// A network that only counts the safe moves of each side, from which training starts.
Network *network_untrained(Error *error);

// NULL is allowed.
void network_free(Network *network);

bool network_save(const Network *network, const char *path, Error *error);
