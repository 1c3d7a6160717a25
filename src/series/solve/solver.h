// The solver of the series games. It tries its methods of proof in turn: the result of the game,
// the exact endings, the search over several series, and the mate finder. A further method takes
// the same request, and is asked when those before it leave the verdict open.
#pragma once

#include "series/ending/ending.h"

typedef struct SeriesSolveRequest {
    const History *history;
    int threads;    // 0 means 1
    int hash_mb;    // bounds the memory of each method
    uint64_t nodes; // for all methods together; 0 for no limit
    uint64_t seed;
    const Stop *stop;
    // These two narrow the search. Another verdict is still given where it comes at no cost, but
    // never a win that takes longer.
    Verdict wanted; // VERDICT_UNKNOWN for any
    int max_series; // of the winner; 0 for any
    bool shortens;  // go on to the limits until a win is the shortest, and not just for a moment
} SeriesSolveRequest;

typedef struct SeriesSolution {
    SeriesValue value; // its line is the whole rest of the series with a verdict, and else empty
    uint64_t nodes;
} SeriesSolution;

// Runs until it has a verdict, meets a limit or has tried every method. It fails when memory runs
// out, or past MAX_CROSS_CHECKS.
//
// A series keeps a win within N series if the position after it is a loss with `max_series` N - 1.
// It is proved not to if the verdict is another one, or `none_within` is at least N - 1.
bool series_solve(const SeriesSolveRequest *request, SeriesSolution *solution, Error *error);
