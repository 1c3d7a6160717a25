// Finds puzzles in games: wins that were played, and wins that were missed.
#pragma once

#include "series/mate/finder.h"
#include "study/puzzle.h"

typedef struct Miner {
    MateRequest search; // the limits of each search; its position is not used
    int per_grade;      // the most puzzles of one variant and grade
    PuzzleSet set;
} Miner;

// Takes at most one puzzle for each side, since a win that was missed tends to come again.
bool miner_take_game(Miner *miner, const History *game, Error *error);
