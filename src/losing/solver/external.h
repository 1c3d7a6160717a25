// Lets a solver's search for wins be done elsewhere, as losing/distributed/ does for a cluster. The
// solver still chooses the attacker for each turn, proves draws and extracts the proof.
#pragma once

#include "losing/solver/dfpn_pool.h"

// The solver's two one-sided searches of its position. The arrays are indexed by the attacker.
typedef struct SolverRoots {
    DfpnPool *pool;
    DfpnQuery queries[2];
    DfpnResult results[2]; // the latest
    uint64_t nodes[2];     // that df-pn has spent in this run
} SolverRoots;

typedef struct ExternalSearch {
    // Works on the attacker's query, and returns within a fraction of a second. It may update the
    // results and nodes of either side, and must put the wins behind them into the pool.
    bool (*take_turn)(struct ExternalSearch *self, SolverRoots *roots, Color attacker,
                      Error *error);
} ExternalSearch;
