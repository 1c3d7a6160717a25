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

// What the network makes of a position in which the mover has no capture.
typedef struct Impression {
    Features features;
    uint8_t units[UNIT_COUNT];
    const NetworkHead *head;
} Impression;

SIMD_DECLARE(void, evaluate_look, Evaluator *evaluator, const LosingBoard *board,
             Impression *impression);

// In centipawns for the side to move.
typedef struct Appraisal {
    int16_t score;
    uint8_t swings[SWINGS]; // they tell a calm position from a sharp one
} Appraisal;

SIMD_DECLARE(Appraisal, evaluate_position, const Impression *impression);

// Rates each move by the logarithm of its odds of being the best, in RATING_ONE. Only the
// differences between ratings have a meaning.
SIMD_DECLARE(void, evaluate_moves, const Network *network, const LosingBoard *board,
             const Impression *impression, const LosingMoves *list, int *ratings);
