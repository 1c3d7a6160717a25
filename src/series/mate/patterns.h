// Lists the checks that could become mate, and ranks them.
#pragma once

#include "series/mate/plan.h"

enum { MAX_RANKED = 32 };

// The cheapest patterns, cheapest first.
typedef struct Ranking {
    int count;
    Pattern patterns[MAX_RANKED];
    int costs[MAX_RANKED];
} Ranking;

// At most `wanted` patterns, of a cost below `bar` and within `margin` of the cheapest.
typedef struct RankingRequest {
    int wanted;
    int bar;
    int margin;
} RankingRequest;

#define patterns_rank SIMD_NAME(patterns_rank)
void patterns_rank(Scene *scene, const RankingRequest *request, Ranking *ranking);

// Much quicker: considers only the patterns that were ranked in a similar position.
#define patterns_rerank SIMD_NAME(patterns_rerank)
void patterns_rerank(Scene *scene, const RankingRequest *request, const Ranking *earlier,
                     Ranking *ranking);
