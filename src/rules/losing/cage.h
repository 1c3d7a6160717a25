#pragma once

#include "rules/losing/board.h"

// The opponent has only bishops of one shade, so those of `color` on the other shade, which are
// `untouchable`, stay for ever and can win only by being shut in. This is false when no
// stalemate can be built around them from the men at hand, and true when in doubt.
bool cage_is_possible(const LosingBoard *board, Color color, Bitboard untouchable);
