// Perft for any variant. Threads share out the first moves, and each may have its own hash table.
#pragma once

#include "base/stop.h"
#include "core/position.h"

typedef struct PerftRequest {
    int depth;
    int threads;
    int hash_mb; // 0 for no cache
    const Stop *stop;
    int skipped; // first moves that are left out
} PerftRequest;

typedef struct PerftCounts {
    uint64_t total;
    MoveList first_moves; // empty at depth 0
    uint64_t by_first_move[MAX_MOVES];
    int finished; // first moves, up to the first whose count is not complete
} PerftCounts;

// Fails when stopped early. `total` then covers just the finished moves.
bool perft_count(const Position *position, const PerftRequest *request, PerftCounts *counts,
                 Error *error);
