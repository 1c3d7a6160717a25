// A legal series, for when any will do.
#pragma once

#include "rules/series/board.h"
#include "series/mate/finder.h"

// Extends a legal line by any legal moves, to the end of the series or to stalemate. It fails only
// past MAX_CROSS_CHECKS.
bool line_complete(const SeriesBoard *start, MoveLine *line, Error *error);
