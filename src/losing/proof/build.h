// Writes down a proof by asking a strategy for its moves.
#pragma once

#include "losing/proof/proof.h"
#include "losing/tablebase/tablebase.h"

// What a strategy answers where the goal's opponent is to move, unless the proof ends there.
enum { EVERY_MOVE = 1 };

typedef struct Strategy {
    // Gives a move that meets the goal at this clock, or 0 for a leaf. It is asked again when a
    // position turns up with a worse clock.
    bool (*choose)(void *context, const LosingBoard *board, Goal goal, int clock, LosingMove *move,
                   Error *error);
    void *context;
} Strategy;

// Returns the proof once it has passed the checker.
Proof *proof_build(const Claim *claims, int claim_count, Strategy strategy, Tablebase *tablebase,
                   Error *error);
