#pragma once

#include "losing/solver/draw_search.h"

// Extracts a checked proof of the claims from what the search has found, and proves again the wins
// that the win table has dropped. `draw_searches` are indexed by the defender, and only a draw
// needs them. `*proof` stays NULL if the pool had to stop first, or could not find a win again.
bool extract_proof(DfpnPool *pool, const DrawSearch *draw_searches, const ProofClaim *claims,
                   int claim_count, Proof **proof, Error *error);
