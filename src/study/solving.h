// Short runs of the solver, for those who ask about many positions of Losing Chess.
#pragma once

#include "base/stop.h"
#include "losing/oracle/oracle.h"

typedef struct Effort {
    const Stop *stop;
    uint64_t nodes;
    Verdict shortens; // a win or a loss: on finding it, as many nodes again go into its length
    Oracle oracle;
} Effort;

typedef struct Solved {
    Verdict verdict;
    Move move; // that wins, in a win that is not over yet
    int plies; // of a win or a loss
} Solved;

// Solves the position at the end of a game, repeatably and on the caller's thread.
bool solve_briefly(const Effort *effort, const History *history, Solved *solved, Error *error);
