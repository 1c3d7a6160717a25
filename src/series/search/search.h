#pragma once

#include "core/search.h"
#include "series/eval/weights.h"

// Plays whole series: a mate if it finds one, or else the series that fares best against a reply.
// A request's `knowledge` is NULL, or the SeriesWeights to use in place of the tuned ones.
extern const Searcher SERIES_SEARCHER;
