// A "mate in this series" problem, with one of its solutions.
#pragma once

#include "core/rules.h"
#include "series/mate/line.h"

enum { MAX_GRADE = 4 };

typedef struct Puzzle {
    uint32_t id;
    int grade;      // 1 to MAX_GRADE
    int difficulty; // orders the puzzles within a grade; files do not keep it
    Position position;
    Line solution;
} Puzzle;

// All zeros is an empty set.
typedef struct PuzzleSet {
    Puzzle *items;
    size_t count;
    size_t capacity;
} PuzzleSet;

// Replays the solution by the rules, which must end in mate within the series.
bool puzzle_check(const Puzzle *puzzle, Error *error);

// The puzzle with the same id, the same board or the same final mate; or NULL.
const Puzzle *puzzle_set_twin(const PuzzleSet *set, const Puzzle *puzzle);

int puzzle_set_count(const PuzzleSet *set, const Rules *rules, int grade);

bool puzzle_set_add(PuzzleSet *set, const Puzzle *puzzle, Error *error);

// By variant, and then from easy to hard.
void puzzle_set_sort(PuzzleSet *set);

void puzzle_set_free(PuzzleSet *set);
