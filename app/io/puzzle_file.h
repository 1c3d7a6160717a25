// Puzzle files: a header, and then a JSON object a line. docs/formats.md describes them.
#pragma once

#include <inttypes.h>

#include "study/puzzle.h"

#define PUZZLE_ID_FORMAT "%08" PRIx32

// Prints a whole file to standard output.
void puzzle_file_print(const PuzzleSet *set);

// Adds a file's puzzles to the set, up to the first that is wrong or a duplicate. "-" is standard
// input.
bool puzzle_file_read(const char *path, const char *encoding, PuzzleSet *set, Error *error);
