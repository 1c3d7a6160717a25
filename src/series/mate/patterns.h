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

// Keeps at most `wanted` patterns, of a cost below `bar` and within `margin` of the cheapest.
#define patterns_rank SIMD_NAME(patterns_rank)
void patterns_rank(Scene *scene, int wanted, int bar, int margin, Ranking *ranking);
