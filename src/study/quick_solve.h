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

// What one run may spend and use. Only `stop` and `nodes` must be set.
typedef struct QuickSolveRequest {
    const Stop *stop;
    uint64_t nodes;
    Verdict shortens; // if this win or loss is found, as many nodes again go into shortening it
    Oracle oracle;
    int max_hash_mb; // or 0 for the solver's usual size; few nodes get less
    ProofSink proof_sink;
} QuickSolveRequest;

typedef struct QuickSolveResult {
    Verdict verdict;
    Move move;           // that wins, in a win that is not over yet
    int plies;           // of a win or a loss
    bool is_lower_bound; // see proof_is_lower_bound
    // Without a verdict: the proof number of a loss over that of a win, which is 1 if they are as
    // likely.
    float win_odds;
} QuickSolveResult;

// Solves the position at the end of a game, repeatably and on the caller's thread.
bool quick_solve(const QuickSolveRequest *request, const History *history, QuickSolveResult *solved,
                 Error *error);
