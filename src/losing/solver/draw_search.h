// The draw search proves that an attacker cannot win, which a disproof by df-pn does not. It finds
// a closed set of positions: one that the defender never needs to leave. draw_search.c has the
// method.
#pragma once

#include "losing/solver/dfpn_pool.h"

typedef struct DrawNode DrawNode;
typedef struct DrawParent DrawParent;

// The search is a series of tries. Each starts afresh, with as many nodes as all before it and with
// what df-pn has learned meanwhile. A zeroed one may be run or freed.
typedef struct DrawSearch {
    DfpnPool *pool;
    Color attacker;
    uint64_t spent;   // nodes, in all tries
    uint64_t try_end; // the count of those at which the current try is given up
    bool is_unlinked; // it was restored, and its nodes do not know their parents yet
    ProofIndex index;
    DrawNode *nodes; // by their numbers in the index
    size_t node_capacity;
    DrawParent *parents;
    size_t parent_count;
    size_t parent_capacity;
    uint32_t first_queued;
    uint32_t last_queued;
    uint32_t examined; // the node that has left the queue and is not done, or NO_PROOF_NODE
    Error *error;
} DrawSearch;

typedef enum DrawSearchEnd {
    DRAW_SEARCH_HELD,    // the attacker cannot win
    DRAW_SEARCH_REFUTED, // the attacker wins
    DRAW_SEARCH_OUT_OF_NODES,
    DRAW_SEARCH_OUT_OF_MEMORY,
} DrawSearchEnd;

enum { FIRST_DRAW_NODES = 20000 };

// Goes on with the current try, or begins the next. The wins that it proves stay in the pool's win
// table. The query must be one that dfpn_pool_decide leaves open, and always the same.
bool draw_search_run(DrawSearch *search, DfpnPool *pool, const DfpnQuery *query, uint64_t max_nodes,
                     size_t max_bytes, DrawSearchEnd *end, Error *error);

void draw_search_free(DrawSearch *search);

// A node of the set, as a checkpoint holds it. They come in the order of their numbers.
typedef struct DrawRecord {
    uint32_t origin; // an earlier node, from which `arrival` leads here; unused in the first
    LosingMove arrival;
    LosingMove move;
    Win win;
    uint8_t clock;
    uint8_t is_refuted;
    uint16_t is_due; // to be examined
} DrawRecord;

DrawRecord draw_search_record(const DrawSearch *search, uint32_t number);

// False if a set of so many nodes is sure to take more than these bytes.
bool draw_search_may_fit(uint64_t count, size_t bytes);

// Adds the next node to a search that began zeroed. Fails for one that makes no sense.
bool draw_search_restore(DrawSearch *search, const DfpnQuery *query, DrawRecord record,
                         Error *error);

// After DRAW_SEARCH_HELD: the defender's move, or 0 for a position that the set does not cover.
LosingMove draw_search_move(const DrawSearch *search, const LosingBoard *board, int clock);
