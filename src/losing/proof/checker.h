// The proof checker, which alone makes a Proof. It relies on the rules and the tablebase, and on
// nothing of the solver.
#pragma once

#include "losing/proof/proof.h"
#include "losing/tablebase/tablebase.h"

// Takes ownership of `raw`, and returns it as a proof if it shows all its claims. Otherwise the
// error names the first position at fault. `tablebase` may be NULL.
Proof *proof_check(RawProof *raw, Tablebase *tablebase, Error *error);

// The same check in two halves, for one part of a proof. The first needs no other part, and is
// most of the work. Only parts.c has a use for them.
typedef struct Checker Checker;

// Takes ownership of `raw`. An earlier part must avoid the repetitions of `game`, the first claim
// of the last part, which must have been begun. For the last part it is NULL.
Checker *checker_begin(RawProof *raw, Tablebase *tablebase, const ProofClaim *game, Error *error);

// A node of an earlier part that has passed the check.
typedef struct Lender {
    ProofKey key;
    ProofNode node;
} Lender;

// Gives the lender of a part's loan. It is asked once for each, in their order.
typedef bool LenderSource(void *context, uint32_t lender, Lender *found, Error *error);

// Frees the checker.
Proof *checker_finish(Checker *checker, LenderSource *source, void *context, Error *error);

// NULL is allowed.
void checker_free(Checker *checker);

// Decides where a proof may end. The solver asks it too, so as to end its proofs in the same
// places.
typedef struct LeafJudge {
    Tablebase *tablebase; // or NULL
    const RepeatedBoards *repeats;
} LeafJudge;

typedef struct Leaf {
    int limit; // see goal.h
    bool is_from_table;
} Leaf;

// Finds the clocks at which the rules or the tablebase show the goal without a search. Fails only
// for a table that cannot be read.
bool leaf_judge(const LeafJudge *judge, const LosingBoard *board, Goal goal, Leaf *leaf,
                Error *error);
