// The defences against a forced win, with the winner's answers: what the site and the puzzles show.
#pragma once

#include "series/solve/solver.h"

typedef struct SeriesDefence {
    MoveLine line;      // one order of moves that leads to this end
    SeriesValue answer; // for the winner. Unless it is a win, a limit was met or the defence holds
} SeriesDefence;

// A zeroed one may be freed.
typedef struct SeriesDefences {
    uint64_t total; // distinct end positions of the defender's series
    bool is_exact;  // or else a limit was met, and there are at least so many
    int count;
    SeriesDefence *items; // those that look best for the defender; all of them if they fit
    uint64_t nodes;
} SeriesDefences;

// For a request whose position has the defender to move, as after a winning series. Its
// `max_series` bounds each answer, and its `wanted` is ignored. A finished game has no defences. It
// fails only when memory runs out, or past MAX_CROSS_CHECKS.
bool series_defences_find(const SeriesSolveRequest *request, int max_listed,
                          SeriesDefences *defences, Error *error);

void series_defences_free(SeriesDefences *defences);
