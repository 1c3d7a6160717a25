// Fills in a solver's report.
#pragma once

#include "losing/solver/dfpn_pool.h"
#include "losing/solver/solver.h"

// The nodes, and the standing of each move. `attacks` has each attacker's question, `standings` the
// last answers to them, and `proof` may be NULL.
void report_search(SolverReport *report, const DfpnPool *pool, const DfpnQuery attacks[2],
                   const DfpnResult standings[2], const Proof *proof);

// The verdict and all that goes with it.
bool report_proof(SolverReport *report, const Proof *proof, const DfpnShared *shared, Error *error);
