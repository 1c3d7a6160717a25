// Incremental inference. The hidden layer's sums are kept from the last position that was evaluated
// with the same side to move, and only the features that differ are added or taken away. A line of
// forced captures therefore costs nothing until it ends.
#pragma once

#include "losing/nnue/network.h"

enum { SUM_PAIRS = HIDDEN_SIZE / 2 };

// They wrap around, so that every change can be undone. With the odd ones kept apart, a row's bytes
// are widened where they lie, which is quicker than moving them.
typedef struct Sums {
    int16_t even[SUM_PAIRS];
    int16_t odd[SUM_PAIRS];
} Sums;

typedef struct Accumulator {
    Sums sums;
    Features features;
} Accumulator;

typedef struct Evaluator {
    Accumulator by_side[2];
    const Network *network;
} Evaluator;

static inline void evaluator_start(Evaluator *evaluator, const Network *network) {
    evaluator->network = network;
    Accumulator empty = {0};
    for (int i = 0; i < SUM_PAIRS; i++) {
        empty.sums.even[i] = network->hidden_biases[2 * i];
        empty.sums.odd[i] = network->hidden_biases[2 * i + 1];
    }
    evaluator->by_side[WHITE] = evaluator->by_side[BLACK] = empty;
}

// What the network makes of a position in which the mover has no capture.
typedef struct Activations {
    Features features;
    uint8_t units[UNIT_COUNT];
    const NetworkHead *head;
} Activations;

SIMD_DECLARE(void, nnue_forward, Evaluator *evaluator, const LosingBoard *board,
             Activations *activations);

// In centipawns for the side to move.
typedef struct Evaluation {
    int16_t score;
    uint8_t uncertainty[DEVIATIONS]; // they tell a calm position from a sharp one
} Evaluation;

SIMD_DECLARE(Evaluation, nnue_value, const Activations *activations);

// Rates each move by the logarithm of its odds of being the best, in LOGIT_ONE. Only the
// differences between ratings have a meaning.
SIMD_DECLARE(void, nnue_policy, const Network *network, const LosingBoard *board,
             const Activations *activations, const LosingMoves *list, int *ratings);
