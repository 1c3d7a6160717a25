// The costly nodes below a position, in a form that another team can take over, and so go on with a
// search instead of repeating it. Hints only guide: no win is taken from them.
#pragma once

#include "losing/solver/dfpn_pool.h"

// Depth first. A node is its work, and then for each legal move an Edge whose lowest bit, in place
// of the move, says that the node after it follows. All zeros is none. The owner frees `words`.
typedef struct Hints {
    uint64_t *words;
    size_t count;
} Hints;

// Remembers which nodes, with how much work, have passed to or from which peer. What it forgets is
// only sent again. All zeros is an empty one.
enum { HINT_LOG_SLOTS = 1 << 21 };
typedef struct HintLog {
    uint32_t marks[HINT_LOG_SLOTS];
} HintLog;

// Between a team and one peer.
typedef struct HintChannel {
    DfpnPool *pool;
    HintLog *log;
    uint64_t peer;
    bool is_thorough; // looks for news also below old nodes, where other peers' lines may lead
} HintChannel;

// The news that is worth sending with an errand of so many nodes; none if memory is short.
Hints hints_gather(HintChannel channel, const DfpnQuery *query, uint64_t errand_nodes);

// Keeps the team's own nodes where they have had more work. Fails for hints that make no sense.
bool hints_apply(HintChannel channel, const DfpnQuery *query, Hints hints, Error *error);
