// A "mate in this series" problem, or a win in Losing Chess, with one of its solutions.
#pragma once

#include "core/rules.h"
#include "series/mate/finder.h"

enum { MAX_GRADE = 4 };

// Moves of the winner beside the solution's, each with the ply at which it could be played.
typedef struct SideMoves {
    int count;
    int plies[MAX_SIDE_MOVES];
    Move moves[MAX_SIDE_MOVES];
} SideMoves;

typedef struct Puzzle {
    uint32_t id;
    int grade;      // 1 to MAX_GRADE
    int difficulty; // orders the puzzles within a grade; files do not keep it
    Position position;
    MoveLine solution; // in Losing Chess with the defence, to the end of the game
    // In Losing Chess, any move of the winner that is in neither of these is proved not to win.
    SideMoves other_wins;
    SideMoves unsettled;
} Puzzle;

// All zeros is an empty set.
typedef struct PuzzleSet {
    Puzzle *items;
    size_t count;
    size_t capacity;
    struct Trait *traits; // a hash table of what no two puzzles may share
} PuzzleSet;

// Replays the solution by the rules, which must win; in a series game, within the series.
bool puzzle_check(const Puzzle *puzzle, Error *error);

// Returns false if there is no room.
bool side_moves_add(SideMoves *side, int ply, Move move);

bool side_moves_have(const SideMoves *side, int ply, Move move);

// Finds the id of a puzzle with the same id, the same first board or the same last one.
bool puzzle_set_has_twin(const PuzzleSet *set, const Puzzle *puzzle, uint32_t *id);

int puzzle_set_count(const PuzzleSet *set, const Rules *rules, int grade);

bool puzzle_set_add(PuzzleSet *set, const Puzzle *puzzle, Error *error);

// By variant, and then from easy to hard.
void puzzle_set_sort(PuzzleSet *set);

void puzzle_set_free(PuzzleSet *set);
