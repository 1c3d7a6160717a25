#pragma once

#include "core/search.h"
#include "series/eval/weights.h"

// Plays whole series: a mate if it finds one, or else the series that fares best against a reply.
extern const Searcher SERIES_SEARCHER;

// The same search with other weights, for tuning them. `state` comes from the Searcher.
bool series_search_with(void *state, const SeriesWeights *weights, const SearchRequest *request,
                        SearchReport *report, Error *error);
