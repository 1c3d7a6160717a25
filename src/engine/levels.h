// How the lower levels are weakened.
#pragma once

#include "base/random.h"
#include "core/search.h"

// Adds a level's limits to a request. At random it also cuts the shuffled first moves to one.
void level_weaken(SearchRequest *request, MoveList *first_moves, int level, Random *random);
