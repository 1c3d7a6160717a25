// The engine's use of the solver's df-pn, which follows long forced lines far beyond the depth of
// alpha-beta. What it proves bounds the root moves and goes into the transposition table.
#pragma once

#include "losing/search/alphabeta.h"
#include "losing/solver/dfpn_pool.h"

// Readies a pool, zeroed at first, for a search by the thread. It keeps what earlier searches
// found.
bool prove_prepare(DfpnPool *pool, const SearchThread *thread, const Network *network,
                   const SearchRequest *request, Error *error);

// Frees the pool's memory. It may be prepared again.
void prove_forget(DfpnPool *pool);

// After an iteration of so many nodes, tries to prove a win, and then that the best move loses.
// With 0 nodes it only recalls what is proved.
void prove_root(DfpnPool *pool, SearchThread *thread, uint64_t iteration_nodes);
