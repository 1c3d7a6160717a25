// A bounded piece of a search that another machine may do, and what comes back from it.
#pragma once

#include "losing/solver/hints.h"

// The game's past cannot matter to an errand, but its clock does.
typedef struct Errand {
    DfpnQuery query; // with ANY_PLIES, about a game that is not over
    int table_men;   // the most that a proof may rely on
    uint64_t nodes;
    Hints hints;
} Errand;

typedef struct ErrandResult {
    uint64_t nodes;
    ProofNumbers numbers;
    // Once a position has taken enough work to be split, each legal move's numbers, as in an Edge.
    int move_count;
    ProofNumbers moves[MAX_LOSING_MOVES];
    // As in a RawProof, whose claims are the wins that the numbers report.
    LosingMove *proof;
    size_t proof_length;
    Hints hints;
} ErrandResult;

// Frees what it points to.
void errand_result_clear(ErrandResult *result);

// The wins that a result reports, as a text without moves, for the caller to free. Fails for
// numbers that no search of the errand can give.
bool errand_claims(const DfpnQuery *query, const ErrandResult *result, RawProof *raw, Error *error);

// Believes nothing of a result. Takes its proof over, and checks that it shows each reported win at
// the errand's clock. `*proof` is NULL if there are none.
bool errand_check(const DfpnQuery *query, ErrandResult *result, Tablebase *tablebase, Proof **proof,
                  Error *error);
