// `tremolo solve` for the series games.
#pragma once

#include "cli/flags.h"

// Solves the position after --moves, and prints the answer.
typedef struct SeriesSolveFlags {
    int within; // look only for a win in at most so many series; 0 for any verdict
    bool shortens;
} SeriesSolveFlags;

bool solve_series(const Flags *flags, SeriesSolveFlags own, const Position *start, Error *error);
