// The quantised weights of the NNUE (efficiently updatable neural network) for Losing Chess.
//
// The feature transformer sums the weights of the active features into an accumulator. It comes in
// *slabs*, so that networks can differ in width. The two halves of a slab's sums are clipped to 0-1
// and multiplied pairwise, which gives its *units*. All units feed a value head, for the score and
// its uncertainty. Those of the first slab also feed a policy head, for a logit of each move. A
// Network is also the file's layout: see docs/losing-network.md.
#pragma once

#include "base/pages.h"
#include "losing/nnue/features.h"

enum {
    SLAB_NEURONS = 256,
    SLAB_UNITS = SLAB_NEURONS / 2,
    MAX_SLABS = 4,
    NO_FEATURE = FEATURE_COUNT, // its weights are all TRANSFORMER_ZERO
    HIDDEN_SIZE = 16,           // the value head's two hidden layers
    SECOND_SIZE = 32,
    UNITS_PER_GROUP = 4, // so many byte products are summed in one 32-bit lane
    PHASES = 4,
    // Quantisation: the integer that stands for 1.0 in each layer's weights and activations.
    TRANSFORMER_ONE = 128,
    TRANSFORMER_ZERO = 128, // its weights are unsigned, which makes them quicker to sum
    HIDDEN_ONE = 1024,      // the activations of both hidden layers, and the second's weights
    MAX_HIDDEN_SHIFT = 7,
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

// The value head has weights for each phase of the game (output buckets). These read one slab.
typedef struct SlabReadout {
    int8_t hidden_weights[SLAB_UNITS / UNITS_PER_GROUP][HIDDEN_SIZE][UNITS_PER_GROUP];
    int8_t uncertainty_weights[DEVIATIONS][SLAB_UNITS]; // give the binary logarithm
} SlabReadout;

// And these are the rest. The second layer reads each hidden neuron and its square. The output
// reads both layers.
typedef struct ValueHead {
    int16_t second_weights[HIDDEN_SIZE][SECOND_SIZE][2];
    int16_t second_biases[SECOND_SIZE];
    int16_t second_outputs[SECOND_SIZE];
    int16_t hidden_biases[HIDDEN_SIZE];
    int16_t output_weights[HIDDEN_SIZE];
    uint16_t hidden_shifts[HIDDEN_SIZE];    // see hidden_weight_one
    int16_t uncertainty_biases[DEVIATIONS]; // in LOGIT_ONE
    int16_t output_bias;
    int16_t padding[13]; // to a whole cache line
} ValueHead;

// Each hidden neuron's weights have a scale of their own, so that small ones lose little to
// rounding.
static inline int hidden_weight_one(int shift) {
    return HIDDEN_ONE / TRANSFORMER_ONE << shift;
}

static inline int network_phase(const LosingBoard *board) {
    int men = bb_count(losing_occupied(board));
    return (men > 5) + (men > 11) + (men > 19);
}

typedef struct NetworkSlab {
    uint8_t weights[FEATURE_COUNT + 1][SLAB_NEURONS]; // the last row is NO_FEATURE's
    int16_t biases[SLAB_NEURONS];
    SlabReadout readouts[PHASES];
} NetworkSlab;

typedef struct Network {
    int32_t slab_count;
    int32_t padding[15];
    // The policy head. A move's logit is the sum of one term from each: see MoveFeatures.
    int8_t origin_weights[MOVE_ORIGINS][SLAB_UNITS];
    int8_t target_weights[MOVE_TARGETS][SLAB_UNITS];
    int16_t kind_logits[MOVE_KINDS];
    ValueHead value_heads[PHASES];
    NetworkSlab slabs[];
} Network;

_Static_assert((sizeof(NetworkSlab) | sizeof(Network)) % CACHE_LINE == 0,
               "rows begin on cache lines");

static inline size_t network_size_for(int slab_count) {
    return sizeof(Network) + (size_t)slab_count * sizeof(NetworkSlab);
}

static inline size_t network_size(const Network *network) {
    return network_size_for(network->slab_count);
}

// Each returns a network for network_free, or NULL.

// With every weight and bias 0.
Network *network_new(int slab_count, Error *error);

// From the data of a network's file, of any version.
Network *network_of_bytes(const void *bytes, size_t size, Error *error);

// From a file or, for a NULL path, the one that is built in.
Network *network_load(const char *path, Error *error);

// Likewise, with another file that is built in.
Network *network_load_or(const char *path, MappedFile built_in, Error *error);

// A network that only counts the safe moves of each side, from which training starts.
Network *network_untrained(Error *error);

// NULL is allowed.
void network_free(Network *network);

bool network_save(const Network *network, const char *path, Error *error);
