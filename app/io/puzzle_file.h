// Puzzle files: a header, and then a JSON object a line. docs/formats.md describes them.
#pragma once

#include <inttypes.h>

#include "study/puzzle.h"

#define PUZZLE_ID_FORMAT "%08" PRIx32

// Prints a whole file to standard output, in the earliest version that can hold the set.
void puzzle_file_print(const PuzzleSet *set);

// Adds a file's puzzles to the set, up to the first that is wrong or a duplicate. "-" is standard
// input.
bool puzzle_file_read(const char *path, const char *encoding, PuzzleSet *set, Error *error);

// Adds the puzzles that come with the program.
bool puzzle_file_read_built_in(PuzzleSet *set, Error *error);
