// Varies the first moves of Losing Chess, by a choice among the best lines of a search.
#pragma once

#include "core/search.h"

enum { OPENING_LINES = 4 };

// Whether the game began from the usual start, and is young enough.
bool opening_is_varied(const History *history);

// Leaves the report one line, which is nearly as good as its best.
void opening_choose(SearchReport *report, const Position *position, uint64_t seed);
