#pragma once

#include "rules/losing/board.h"

// Counts the paths of `depth` moves, at least 1.
SIMD_DECLARE(uint64_t, losing_perft, const LosingBoard *board, int depth);
