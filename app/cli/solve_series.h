// `tremolo solve` for the series games.
#pragma once

#include "cli/flags.h"

// Solves the position after --moves, and prints the answer.
bool solve_series(const Flags *flags, const Position *start, Error *error);
