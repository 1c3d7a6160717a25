// Makes proofs from a strategy, or from other proofs. Each passes the checker before it is
// returned.
#pragma once

#include "losing/proof/checker.h"

// What a strategy answers where the goal's opponent is to move, unless the proof ends there.
enum { EVERY_MOVE = 1 };

typedef struct Strategy {
    // Gives a move that meets the goal at this clock, or 0 for a leaf. It is asked again when the
    // position is reached with a clock that is worse for the goal.
    bool (*choose)(void *context, const LosingBoard *board, Goal goal, int clock, LosingMove *move,
                   Error *error);
    void *context;
} Strategy;

Proof *proof_build(const ProofClaim *claims, int claim_count, Strategy strategy,
                   Tablebase *tablebase, Error *error);

// One proof of all the parts' claims. A position that they share occurs once, with its shortest
// win.
Proof *proof_merge(ProofSet parts, Tablebase *tablebase, Error *error);
