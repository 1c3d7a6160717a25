#pragma once

#include <jansson.h>

#include "losing/solver/solver.h"

// The answer of `solve`, as docs/solver.md describes it.
json_t *solver_json(const SolverReport *report);

// Adds the fields of --within and --shorten.
void solver_json_add_length(json_t *answer, const SolverReport *report);

// The N of "wins in N", or null unless the verdict is a win or a loss.
json_t *wins_in_json(Verdict verdict, int plies);
