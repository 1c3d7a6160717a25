// Proofs of Losing Chess positions. Only the checker makes a Proof, so every one has been checked,
// and as it never changes, any number of threads may read it. See docs/solver.md.
#pragma once

#include "losing/proof/claim.h"
#include "losing/proof/index.h"

// All that a file holds. Cases are numbered breadth first, from the claims' own, and `moves` lists
// each one's moves in turn, with 0 after them: one move where the goal's side is to move, all of
// them where its opponent is, and none at a leaf. A case that comes again is not listed again.
typedef struct ProofText {
    Claim *claims;
    int claim_count;
    LosingMove *moves;
    size_t length;
} ProofText;

typedef struct ProofNode {
    uint32_t first_move; // in the text, and in `targets`
    uint16_t move_count;
    // In a win, the plies of the longest line, to the end of the game or into the tables.
    uint16_t plies;
    int8_t limit;      // see goal.h
    bool needs_tables; // for a hold, this says only whether it is a leaf from the tables
} ProofNode;

typedef struct Proof {
    ProofText text;
    ProofIndex cases;
    ProofNode *nodes;  // one for each case
    uint32_t *targets; // the case that each move leads to
    uint32_t table_leaves;
} Proof;

void proof_text_free(ProofText *text);

// NULL is allowed.
void proof_free(Proof *proof);

// The case that shows the goal at this clock, or NO_CASE.
uint32_t proof_find(const Proof *proof, const LosingBoard *board, Goal goal, int clock);

// The case of a claim's first goal.
uint32_t proof_root(const Proof *proof, const Claim *claim);

// The move that the proof plays or, for the opponent, the defence that lasts longest. 0 at a leaf.
LosingMove proof_move(const Proof *proof, uint32_t number);

// Counts the positions that a case rests on, itself included, in time proportional to the count.
bool proof_size(const Proof *proof, uint32_t number, uint32_t *size, Error *error);
