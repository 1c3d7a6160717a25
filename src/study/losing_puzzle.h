// Puzzles of Losing Chess: a win against the toughest defence, with a verdict on the winner's other
// moves. No endgame tables are used.
#pragma once

#include "base/stop.h"
#include "core/history.h"
#include "study/puzzle.h"

// `nodes` is the limit for each position that is solved.
typedef struct PuzzleLimits {
    const Stop *stop;
    uint64_t nodes;
} PuzzleLimits;

// Fills in the solution and the side moves for a puzzle's position. The solution is left empty
// unless the win is short, few first moves win, and few moves on the way stay unsettled.
bool losing_puzzle_compose(Puzzle *puzzle, PuzzleLimits limits, Error *error);

// Tries the unsettled moves of a composed puzzle again.
bool losing_puzzle_settle(Puzzle *puzzle, PuzzleLimits limits, Error *error);

// Proves afresh that the moves which a legal puzzle calls winning are so, and that of the rest none
// is, unless it is called unsettled.
bool losing_puzzle_prove(const Puzzle *puzzle, PuzzleLimits limits, Error *error);

// Counts the positions at the end of a game that the solver settles, back to the first it cannot.
bool losing_settled_plies(const History *game, PuzzleLimits limits, size_t *plies, Error *error);
