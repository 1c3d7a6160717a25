// Writes Standard Algebraic Notation as lichess does.
#pragma once

#include "core/rules.h"
#include "notation/coordinates.h"

// Writes a legal move. '#' marks either kind of checkmate, and a move that ends a Losing game.
bool san_write(const Position *position, Move move, MoveText *san, Error *error);
