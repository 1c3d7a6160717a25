// The network that evaluates Losing Chess, in whole numbers. docs/losing-engine.md has its file
// format.
#pragma once

#include "losing/nnue/features.h"

enum {
    HIDDEN_SIZE = 256,
    UNIT_COUNT = HIDDEN_SIZE / 2, // each is the product of two hidden sums, clipped to 0-1
    INNER_SIZE = 16,
    UNITS_PER_GROUP = 4,
    PHASES = 4,
    // What stands for 1 in each layer's weights and activations.
    HIDDEN_ONE = 128,
    INNER_WEIGHT_ONE = 64,
    INNER_SHIFT = 3,
    INNER_ONE = HIDDEN_ONE * INNER_WEIGHT_ONE >> INNER_SHIFT,
    OUTPUT_WEIGHT_ONE = 256,
    POLICY_WEIGHT_ONE = 32,
    LOGIT_ONE = HIDDEN_ONE * POLICY_WEIGHT_ONE,
    // The output is the logarithm of the odds, and this is a unit of it in centipawns.
    CENTIPAWNS_PER_LOGIT = 200,
    MAX_NETWORK_SCORE = 4000,
};

// How far a search is expected to fall below a score, or to rise above it.
typedef enum Deviation { FALL, RISE, DEVIATIONS } Deviation;

// What scores the positions of one phase of the game.
typedef struct NetworkHead {
    int8_t inner_weights[UNIT_COUNT / UNITS_PER_GROUP][INNER_SIZE][UNITS_PER_GROUP];
    int8_t uncertainty_weights[DEVIATIONS][UNIT_COUNT]; // their sum is the swing's binary logarithm
    int16_t uncertainty_biases[DEVIATIONS];             // in LOGIT_ONE
    int16_t inner_biases[INNER_SIZE];                   // in INNER_ONE
    int16_t output_weights[INNER_SIZE];
    int16_t output_bias;
    int16_t padding[29]; // to a whole cache line
} NetworkHead;

static inline int network_phase(const LosingBoard *board) {
    int men = bb_count(losing_occupied(board));
    return (men > 5) + (men > 11) + (men > 19);
}

// The units feed the heads, and the ratings of moves.
typedef struct Network {
    int8_t hidden_weights[FEATURE_COUNT][HIDDEN_SIZE];
    int16_t hidden_biases[HIDDEN_SIZE];
    int8_t origin_weights[MOVE_ORIGINS][UNIT_COUNT];
    int8_t target_weights[MOVE_TARGETS][UNIT_COUNT];
    int16_t kind_ratings[MOVE_KINDS];
    NetworkHead heads[PHASES];
} Network;

_Static_assert(sizeof(NetworkHead) % CACHE_LINE == 0 && sizeof(Network) % CACHE_LINE == 0,
               "rows begin on cache lines");

// Each returns a network for the caller to free(), or NULL.

// All zeros.
Network *network_new(Error *error);

// From a file or, for a NULL path, the one that is built in.
Network *network_load(const char *path, Error *error);

// One that only counts the safe moves of each side, from which training starts.
Network *network_untrained(Error *error);

bool network_save(const Network *network, const char *path, Error *error);
