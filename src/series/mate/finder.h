// Answers whether the side to move can mate within its series, in any series game.
#pragma once

#include "base/threads.h"
#include "series/mate/seeker.h"

static inline int series_threads(int wanted) {
    enum { MAX_SERIES_THREADS = 64 }; // more would leave each too little memory
    return threads_that_fit(min_int(wanted, MAX_SERIES_THREADS));
}

typedef struct MateRequest {
    const Position *position;
    bool wants_shortest;
    int threads;    // 0 means 1
    int hash_mb;    // 0 means a very small table
    uint64_t nodes; // 0 for no limit
    uint64_t seed;
    const Stop *stop;
} MateRequest;

typedef struct MateAnswer {
    MateVerdict verdict; // MATE_NONE only when it is proved
    Line line;
    bool is_shortest; // proved to be
    uint64_t nodes;
} MateAnswer;

static inline size_t mate_table_bytes(const MateRequest *request) {
    enum { SMALL_TABLE = 256 << 10 };
    return request->hash_mb > 0 ? (size_t)request->hash_mb << 20 : SMALL_TABLE;
}

// Runs until it has a verdict or meets a limit. It fails only when memory runs out.
bool mate_find(const MateRequest *request, MateAnswer *answer, Error *error);
