// A long search moves its costly wins to a store of proofs, each as a checked proof of its own.
// They then outlast the search, and their positions make room in the win table. See docs/solver.md.
#pragma once

#include "base/threads.h"
#include "losing/solver/dfpn_pool.h"

typedef struct SubproofKeeper {
    // The store to use. NULL is a failure if it is needed, and otherwise means that there is none
    // yet.
    ProofStore *(*store)(struct SubproofKeeper *self, bool is_needed, Error *error);
    // The search goes on after a failure, with its wins in memory.
    void (*warn)(const char *message);
    uint64_t period; // the nodes between two visits to the store, or 0 for one that suits the hash
} SubproofKeeper;

enum { MAX_FINISHED_WINS = 1024 };

// A zeroed one keeps nothing.
typedef struct Subproofs {
    SubproofKeeper *keeper;
    DfpnPool *pool;
    uint64_t solve; // see Proof
    int memory_mb;
    uint64_t period;
    uint64_t due;         // the count of nodes for the next visit
    uint64_t replies_due; // likewise for the root's moves, after one could not be stored
    uint64_t replies_delay;
    uint64_t unreleased; // positions that were stored, and still have their rank in the win table
    StoreView *view;     // that the pool's oracle has, once it is not the caller's
    bool has_warned;
    uint32_t stored_count; // in this run
    Mutex lock;
    DfpnQuery *finished; // the costly wins since the last visit; a ring of the latest
    uint64_t finished_count;
} Subproofs;

// For a pool that has loaded its checkpoint, if any. Free them also after a failure.
bool subproofs_start(Subproofs *subproofs, SubproofKeeper *keeper, DfpnPool *pool,
                     const ProofClaim *claim, int memory_mb, Error *error);

void subproofs_free(Subproofs *subproofs);

// Whether the search has gone on for long enough to use the store.
static inline bool subproofs_have_begun(const Subproofs *subproofs) {
    return subproofs->keeper && subproofs->pool->nodes >= subproofs->period;
}

// The nodes that the search may spend before it calls subproofs_store_if_due; at least 1.
uint64_t subproofs_nodes_until_due(const Subproofs *subproofs);

// Stores the finished wins, and those after the moves of the root, or of the end of its forced
// line, for which it has each side's query. It also takes up what others have stored. No search may
// be under way.
void subproofs_store_if_due(Subproofs *subproofs, const DfpnQuery roots[2]);
