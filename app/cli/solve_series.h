// `tremolo solve` for the series games.
#pragma once

#include "cli/solve_files.h"

// Solves the position after --moves, and prints the answer.
bool solve_series(const Flags *flags, SolveQuestion question, const Position *start, Error *error);
