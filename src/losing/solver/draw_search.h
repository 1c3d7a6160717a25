// The draw search proves that an attacker cannot win, which a disproof by df-pn does not. It finds
// a closed set of positions: one that the defender never needs to leave. draw_search.c has the
// method.
#pragma once

#include "losing/solver/dfpn_pool.h"

typedef struct DrawNode DrawNode;
typedef struct DrawParent DrawParent;

// A zeroed one may be run or freed.
typedef struct DrawSearch {
    DfpnPool *pool;
    Color attacker;
    ProofIndex index;
    DrawNode *nodes; // by their numbers in the index
    size_t node_capacity;
    DrawParent *parents;
    size_t parent_count;
    size_t parent_capacity;
    uint32_t first_queued;
    uint32_t last_queued;
    Error *error;
} DrawSearch;

typedef enum DrawSearchEnd {
    DRAW_SEARCH_HELD,    // the attacker cannot win
    DRAW_SEARCH_REFUTED, // the attacker wins
    DRAW_SEARCH_OUT_OF_NODES,
    DRAW_SEARCH_OUT_OF_MEMORY,
} DrawSearchEnd;

// Each run starts afresh, except that the wins it proves stay in the pool's win table. The query
// must be one that dfpn_pool_decide leaves open.
bool draw_search_run(DrawSearch *search, DfpnPool *pool, const DfpnQuery *query, uint64_t max_nodes,
                     size_t max_bytes, DrawSearchEnd *end, Error *error);

void draw_search_free(DrawSearch *search);

// After DRAW_SEARCH_HELD: the defender's move, or 0 for a position that the set does not cover.
LosingMove draw_search_move(const DrawSearch *search, const LosingBoard *board, int clock);
