// The parts of the Losing rules that are hot enough for a version on each SIMD path.
#pragma once

#include "rules/losing/board.h"

// Counts the paths of `depth` moves, at least 1.
SIMD_DECLARE(uint64_t, losing_perft, const LosingBoard *board, int depth);

// See Rules.legal_moves.
SIMD_DECLARE(void, losing_legal_moves, const Position *position, Square to, MoveList *moves);
