// Why castling, or a capture en passant, is not legal.
#pragma once

#include "notation/move_pattern.h"

// Whether a pattern asks to castle, with noughts or as the king's two steps.
bool castling_is_meant(const Position *position, const MovePattern *pattern);

// The rule of chess that forbids the castling, or NULL if there is none.
const char *castling_obstacle(const Position *position, const MovePattern *pattern);

// Whether the men stand as for a capture en passant.
bool en_passant_is_meant(const Position *position, Move move);

bool en_passant_exposes_king(const Position *position, Move move);

// The rule that forbids such a capture where the position has no right to it.
const char *en_passant_obstacle(const Position *position);
