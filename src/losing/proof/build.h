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

// Wins that outgrow the memory of `means` are made again in parts, so the strategy may be asked
// twice. What shows a draw stays in memory, whatever its size.
Proof *proof_build(const ProofClaim *claims, int claim_count, Strategy strategy, ProofMeans means,
                   Error *error);

// Always in one part.
Proof *proof_build_whole(const ProofClaim *claims, int claim_count, Strategy strategy,
                         Tablebase *tablebase, Error *error);

// One proof of all the others' claims. A position that they share gets its shortest win. A proof
// in parts needs its finder.
Proof *proof_merge(ProofSet proofs, ProofMeans means, Error *error);
