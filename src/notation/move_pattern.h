// What a written move says, before it is matched against a position.
#pragma once

#include "base/words.h"
#include "core/position.h"

typedef struct MovePattern {
    Role role;     // NO_ROLE in coordinates, where the origin is given whole
    int from_file; // -1 when not given
    int from_rank;
    Square to;
    Role promotion;
} MovePattern;

// Reads SAN, long algebraic notation or coordinates, for a board `size` wide.
bool move_pattern_read(Word word, int size, MovePattern *pattern);

// Whether the pattern could mean the piece on `from`, which must be of the side to move.
bool move_pattern_fits(const MovePattern *pattern, const Position *position, Square from);
