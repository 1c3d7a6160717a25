// What the targets for notation share.
#pragma once

#include "core/rules.h"
#include "fuzz/fuzz.h"

// Takes the first line of `*text`: a variant's name, and a FEN unless the start is the usual one.
bool position_take(char **text, Position *position);

// Requires that the position reads back from its FEN.
void require_fen_round_trip(const Position *position);

// Requires that the move is legal, and reads back from its SAN and from its coordinates.
void require_move_round_trip(const Position *position, Move move);
