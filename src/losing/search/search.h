#pragma once

#include "core/search.h"
#include "losing/nnue/network.h"
#include "losing/oracle/oracle.h"

// What a request's `knowledge` points to, unless it is NULL.
typedef struct LosingKnowledge {
    const Network *network; // NULL for the one that is built in
    Oracle oracle;
} LosingKnowledge;

// The Losing Chess engine: alpha-beta with an NNUE network, helped by df-pn.
extern const Searcher LOSING_SEARCHER;
