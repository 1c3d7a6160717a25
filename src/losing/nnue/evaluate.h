// Incremental NNUE inference. There is no accumulator stack that follows the moves. One accumulator
// for each side to move holds the last position that was evaluated, and is updated by the features
// that differ from it. So making a move costs nothing, and neither does a line of forced captures
// until it ends.
#pragma once

#include "losing/nnue/network.h"

enum { SUM_PAIRS = ACCUMULATOR_SIZE / 2 };

// The sums wrap around on overflow, so every update can be undone exactly. Even and odd neurons are
// kept apart, so that 8-bit weights widen to 16 bits in place, with no shuffle.
typedef struct AccumulatorSums {
    int16_t even[SUM_PAIRS];
    int16_t odd[SUM_PAIRS];
} AccumulatorSums;

typedef struct Accumulator {
    AccumulatorSums sums;
    Features features; // those that are in the sums
} Accumulator;

// One for each thread.
typedef struct Evaluator {
    Accumulator by_side[2];
    const Network *network;
} Evaluator;

static inline void evaluator_start(Evaluator *evaluator, const Network *network) {
    evaluator->network = network;
    Accumulator empty = {0};
    for (int i = 0; i < SUM_PAIRS; i++) {
        empty.sums.even[i] = network->transformer_biases[2 * i];
        empty.sums.odd[i] = network->transformer_biases[2 * i + 1];
    }
    evaluator->by_side[WHITE] = evaluator->by_side[BLACK] = empty;
}

// The feature transformer's output for one position, which both heads read.
typedef struct Activations {
    Features features;
    uint8_t units[UNIT_COUNT];
    const ValueHead *head;
} Activations;

// Updates the accumulator to a position in which the mover has no capture.
SIMD_DECLARE(void, nnue_forward, Evaluator *evaluator, const LosingBoard *board,
             Activations *activations);

// In centipawns for the side to move.
typedef struct Evaluation {
    int16_t score;
    uint8_t uncertainty[DEVIATIONS]; // they tell a calm position from a sharp one
} Evaluation;

// The value head.
SIMD_DECLARE(Evaluation, nnue_value, const Activations *activations);

// The policy head: a logit for each move, scaled by LOGIT_ONE. Their softmax is each move's chance
// of being best, so only their differences have a meaning.
SIMD_DECLARE(void, nnue_policy, const Network *network, const LosingBoard *board,
             const Activations *activations, const LosingMoves *list, int *logits);
