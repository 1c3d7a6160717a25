#pragma once

#include "losing/solver/hold.h"

// Turns what the search has found into a checked proof of the claims, and proves again what it has
// forgotten. `holds` are by defender, and only a draw needs them. `*proof` stays NULL if the team
// had to stop first, or could not find a win again.
bool certify(DfpnPool *pool, const Hold *holds, const ProofClaim *claims, int claim_count,
             Proof **proof, Error *error);
