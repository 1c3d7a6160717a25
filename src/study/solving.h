// Short runs of the solver, for reviews and puzzles, which ask about many positions of Losing
// Chess.
#pragma once

#include "base/stop.h"
#include "losing/oracle/oracle.h"

// Where new proofs go. `take` becomes their owner; if it is NULL, they are freed.
typedef struct ProofSink {
    void (*take)(void *context, Proof *proof);
    void *context;
} ProofSink;

// What one run may spend and use.
typedef struct Effort {
    const Stop *stop;
    uint64_t nodes;
    Verdict
        shortens; // a win or a loss: if that is found, as many nodes again go into shortening it
    Oracle oracle;
    int max_hash_mb; // or 0 for the solver's usual size; few nodes get less
    ProofSink proof_sink;
} Effort;

typedef struct Solved {
    Verdict verdict;
    Move move; // that wins, in a win that is not over yet
    int plies; // of a win or a loss
} Solved;

// Solves the position at the end of a game, repeatably and on the caller's thread.
bool solve_briefly(const Effort *effort, const History *history, Solved *solved, Error *error);
