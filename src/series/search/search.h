#pragma once

#include "core/search.h"

// Plays whole series: a mate if it finds one, or else the series that fares best against a reply.
extern const Searcher SERIES_SEARCHER;
