// Extracts a checked proof from what the search has found, and proves again the wins that the win
// table has dropped.
#pragma once

#include "losing/solver/draw_search.h"

typedef struct Extraction {
    DfpnPool *pool;
    const ProofClaim *claims;
    int claim_count;
    const DrawSearch *draw_searches; // by the defender; only a draw needs them
    int memory_mb;                   // see ProofMeans
    bool is_whole;                   // in one part, whatever its size
    bool spares_graph;               // as the search is to go on
    uint32_t most_stored; // unless it is 0, gives up on meeting a larger subproof in the store
} Extraction;

// `*proof` stays NULL if the pool had to stop first, or could not find a win again.
bool extract_proof(const Extraction *request, Proof **proof, Error *error);
