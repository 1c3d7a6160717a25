// Dead positions and insufficient material: the Losing Chess endings that one side, or neither, can
// win by any sequence of legal moves.
#pragma once

#include "rules/losing/board.h"

// Bishops of opposite colours that can move, and nothing else but pawns that never will.
bool losing_is_dead(const LosingBoard *board);

// False only when no sequence of legal moves wins for `color`. The game must be unfinished.
bool losing_can_win(const LosingBoard *board, Color color);
