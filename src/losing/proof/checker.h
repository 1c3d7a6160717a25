// The proof checker, which alone makes a Proof. It relies on the rules and the tablebase, and on
// nothing of the solver.
#pragma once

#include "losing/proof/proof.h"
#include "losing/tablebase/tablebase.h"

// Takes ownership of `raw`, and returns it as a proof if it shows all its claims. Otherwise the
// error names the first position at fault. `tablebase` may be NULL.
Proof *proof_check(RawProof *raw, Tablebase *tablebase, Error *error);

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
