// The solver of the series games. It tries its methods of proof in turn: the result on the board,
// the exact endings, and the mate finder. A further method takes the same request, and is asked
// when those before it leave the verdict open.
#pragma once

#include "series/ending/ending.h"

typedef struct SeriesSolveRequest {
    const History *history;
    int threads;    // 0 means 1
    int hash_mb;    // bounds the memory of each method
    uint64_t nodes; // for all methods together; 0 for no limit
    uint64_t seed;
    const Stop *stop;
} SeriesSolveRequest;

typedef struct SeriesSolution {
    SeriesValue value; // its line is the whole rest of the series with a verdict, and else empty
    uint64_t nodes;
} SeriesSolution;

// Runs until it has a verdict, meets a limit or has tried every method. It fails when memory runs
// out, or past MAX_CROSS_CHECKS.
bool series_solve(const SeriesSolveRequest *request, SeriesSolution *solution, Error *error);
