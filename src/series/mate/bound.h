// A lower bound on the moves that a mate takes. Unlike a plan's cost, it is never too high.
#pragma once

#include "rules/series/board.h"

// False only if no mate exists within so many moves.
#define bound_allows_mate SIMD_NAME(bound_allows_mate)
bool bound_allows_mate(const SeriesBoard *board, int moves);
