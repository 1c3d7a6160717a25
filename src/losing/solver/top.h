// The top of a search whose positions below are handed out as errands. It lives in the team's own
// graph and wins, so checkpoints and proofs are made as in any search. A win gets there only
// through the checker.
#pragma once

#include "losing/solver/dfpn_pool.h"
#include "losing/solver/errand.h"
#include "losing/solver/solver.h"

// The arrays are by attacker, and the top keeps the standings up to date.
Top *top_new(DfpnPool *pool, const DfpnQuery roots[2], DfpnResult standings[2], Error *error);

// NULL is allowed.
void top_free(Top *top);

bool top_take_turn(Top *top, const Crew *crew, Color attacker, Error *error);

// Those spent on the attacker's errands.
uint64_t top_nodes(const Top *top, Color attacker);

// The rest is for the crew. Its workers are numbered from 0, below MAX_WORKERS, and each has at
// most one errand.

// Returns false if there is nothing to do for now. A worker is kept near its earlier errands, and
// gets hints, which the caller frees, of what others have found there.
bool top_assign(Top *top, Color attacker, int worker, int threads, Errand *errand);

// Ends the worker's errand. Fails, having believed none of its wins, if the result is false, a
// table cannot be read or memory runs out.
bool top_accept(Top *top, int worker, ErrandResult *result, Error *error);

// Ends it without a result, so that another may get it.
void top_cancel(Top *top, int worker);
