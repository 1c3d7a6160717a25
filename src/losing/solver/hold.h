// Shows that an attacker cannot win, by finding a set of positions that the defender never needs to
// leave. Every position counts as held until it is refuted, and then those that relied on it are
// looked at again. Unlike the prover this is exact, with repetitions and the clock.
#pragma once

#include "losing/proof/index.h"
#include "losing/solver/dfpn_pool.h"

typedef struct Post Post;
typedef struct Reliance Reliance;

// All zeros is a Hold that may be searched or freed.
typedef struct Hold {
    ProofIndex index;
    Post *posts; // one for each case
    size_t post_capacity;
    Reliance *reliances;
    size_t reliance_count;
    size_t reliance_capacity;
} Hold;

typedef enum HoldEnd { HOLD_FOUND, HOLD_REFUTED, HOLD_OUT_OF_NODES, HOLD_OUT_OF_ROOM } HoldEnd;

typedef struct HoldLimits {
    uint64_t nodes;
    size_t bytes;
} HoldLimits;

// Starts afresh, but for the wins that it proves on the way, which join the team's. The question
// must be open to dfpn_pool_decide.
bool hold_search(Hold *hold, DfpnPool *pool, const DfpnQuery *query, HoldLimits limits,
                 HoldEnd *end, Error *error);

void hold_free(Hold *hold);

// After HOLD_FOUND: the defender's move, or 0 for a position that the set does not cover.
LosingMove hold_move(const Hold *hold, const LosingBoard *board, int clock);
