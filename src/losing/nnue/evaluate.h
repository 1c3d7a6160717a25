// Incremental NNUE inference. There is no accumulator stack that follows the moves. One accumulator
// for each side to move holds the last position that was evaluated, and is updated by the features
// that differ from it. So making a move costs nothing, and neither does a line of forced captures
// until it ends.
#pragma once

#include "losing/nnue/network.h"

enum { SUM_PAIRS = SLAB_NEURONS / 2 };

// The sums wrap around on overflow, so every update can be undone exactly. Even and odd neurons are
// kept apart, so that 8-bit weights widen to 16 bits in place, with no shuffle.
typedef struct SlabSums {
    int16_t even[SUM_PAIRS];
    int16_t odd[SUM_PAIRS];
} SlabSums;

typedef struct Accumulator {
    _Alignas(CACHE_LINE) SlabSums slabs[MAX_SLABS];
    Bitboard planes[FEATURE_PLANES]; // of the features that are in the sums
} Accumulator;

// Rows of the transformer's weights to add and to remove. The shorter list is filled up with
// NO_FEATURE, so that one loop does both, and TRANSFORMER_ZERO cancels out.
typedef struct FeatureChanges {
    int count;
    int added_count; // these two are without the filling
    int removed_count;
    uint16_t added[FEATURE_COUNT];
    uint16_t removed[FEATURE_COUNT];
} FeatureChanges;

// One for each thread.
typedef struct Evaluator {
    Accumulator by_side[2];
    const Network *network;
    const struct Inference *inference;
} Evaluator;

// The feature transformer's output for one position, which both heads read.
typedef struct Activations {
    _Alignas(CACHE_LINE) uint8_t units[MAX_SLABS][SLAB_UNITS];
    Features features;
    const Network *network;
    const struct Inference *inference;
    int phase;
} Activations;

// In centipawns for the side to move.
typedef struct Evaluation {
    int16_t score;
    uint8_t uncertainty[DEVIATIONS]; // they tell a calm position from a sharp one
} Evaluation;

// What the value head reads from the units, before its biases.
typedef struct ReadoutSums {
    int32_t hidden[HIDDEN_SIZE];
    int32_t uncertainty[DEVIATIONS];
} ReadoutSums;

// One SIMD path's version of the functions below.
typedef struct Inference {
    void (*forward)(Evaluator *evaluator, const LosingBoard *board, bool defends,
                    Activations *activations);
    void (*readout)(const Activations *activations, ReadoutSums *sums);
    Evaluation (*value)(const Activations *activations);
    void (*policy)(const LosingBoard *board, const Activations *activations,
                   const LosingMoves *list, int *logits);
} Inference;

extern const Inference INFERENCE_portable, INFERENCE_avx2, INFERENCE_avx512;

static inline void evaluator_start(Evaluator *evaluator, const Network *network) {
    evaluator->network = network;
    evaluator->inference = SIMD_CHOOSE_WIDEST(&INFERENCE);
    Accumulator empty = {0};
    for (int slab = 0; slab < network->slab_count; slab++) {
        for (int i = 0; i < SUM_PAIRS; i++) {
            empty.slabs[slab].even[i] = network->slabs[slab].biases[2 * i];
            empty.slabs[slab].odd[i] = network->slabs[slab].biases[2 * i + 1];
        }
    }
    evaluator->by_side[WHITE] = evaluator->by_side[BLACK] = empty;
}

// Updates the accumulator to a position in which the mover has no capture.
static inline void nnue_forward(Evaluator *evaluator, const LosingBoard *board,
                                Activations *activations) {
    evaluator->inference->forward(evaluator, board, false, activations);
}

// The same for the solver's network, which must know whose win is to be proved.
static inline void nnue_forward_as(Evaluator *evaluator, const LosingBoard *board, bool defends,
                                   Activations *activations) {
    evaluator->inference->forward(evaluator, board, defends, activations);
}

// The first step of nnue_value, for the trainer.
static inline void nnue_readout(const Activations *activations, ReadoutSums *sums) {
    activations->inference->readout(activations, sums);
}

// The value head.
static inline Evaluation nnue_value(const Activations *activations) {
    return activations->inference->value(activations);
}

// The policy head: a logit for each move, scaled by LOGIT_ONE. Their softmax is each move's chance
// of being best, so only their differences have a meaning.
static inline void nnue_policy(const LosingBoard *board, const Activations *activations,
                               const LosingMoves *list, int *logits) {
    activations->inference->policy(board, activations, list, logits);
}
