// What the targets for Losing Chess's files share.
#pragma once

#include "losing/solver/solver.h"

// One that never comes.
const Stop *endless_stop(void);

// Those of two men, in fuzz_folder.
void build_small_tables(void);

// With one thread and little memory. NULL if it refuses the setup.
Solver *solver_after(const char *fen, const char *moves, SolverSetup setup, Error *error);
