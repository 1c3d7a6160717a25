// Moves as two squares and a promotion: e2e4, a7a8k, h10h16.
#pragma once

#include "base/words.h"
#include "core/move.h"

// Room for a move in any notation.
typedef struct MoveText {
    char text[16];
} MoveText;

MoveText coordinates_write(Move move);

// Takes a file letter, or a rank number, of a board `size` wide from the end of a word. They
// return -1, and leave the word alone, if there is none.
int coordinates_take_file(Word *word, int size);
int coordinates_take_rank(Word *word, int size);

// Takes a whole square from the end of a word, or returns NO_SQUARE.
Square coordinates_take_square(Word *word, int size);
