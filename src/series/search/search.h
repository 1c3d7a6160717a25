#pragma once

#include "core/search.h"
#include "series/eval/network.h"
#include "series/eval/weights.h"

// What to use in place of what is built in. Either may be NULL.
typedef struct SeriesKnowledge {
    const SeriesNetwork *network; // it is left aside unless it is for the game's board
    const SeriesWeights *weights;
} SeriesKnowledge;

// Plays whole series: a mate if it finds one, or else the series that fares best against a reply.
// A request's `knowledge` is NULL, or a SeriesKnowledge.
extern const Searcher SERIES_SEARCHER;
