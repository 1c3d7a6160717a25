// The solver's progress and verdicts as a person reads them.
#pragma once

#include "losing/solver/solver.h"

// Such as "White wins in 12". Free it with g_free.
char *verdict_phrase(Verdict verdict, Color mover, int plies, bool is_lower_bound);

// Prints the proof and disproof numbers, or the verdict, of every move on standard error.
void print_solver_progress(const Position *position, const SolverReport *report,
                           Microseconds elapsed);

// `within` is the N of --within, or 0.
bool print_solver_answer(const Position *position, const SolverReport *report, int within,
                         Microseconds elapsed, Error *error);
