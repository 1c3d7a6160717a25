// Looks positions up in a set of proofs. Like the tables, proofs know nothing of a game's past, but
// whoever follows a win never repeats a position.
#pragma once

#include "losing/proof/proof.h"

typedef struct ProofSet {
    const Proof *const *proofs;
    int count;
} ProofSet;

typedef struct ProofHit {
    const Proof *proof;
    uint32_t number; // of the case
    int limit;       // see goal.h
    int plies;       // see ProofNode
    bool needs_tables;
} ProofHit;

// Finds the goal at this clock; of several wins, the shortest.
bool proof_set_find(ProofSet known, const LosingBoard *board, Goal goal, int clock,
                    ProofHit *finding);
