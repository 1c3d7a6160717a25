// Proves wins, losses and draws over several series, on the caller's thread and budget.
// docs/series-engine.md describes the method.
#pragma once

#include "series/ending/ending.h"
#include "series/solve/ends.h"

// What earlier proofs have learnt: values, killer mates and the tables of endings. So a call that
// ran out of budget gets further when it is repeated. One thread may use it at a time.
typedef struct SeriesProver SeriesProver;

// It takes at most the hash and 16 MB more, and that only as it needs them.
SeriesProver *series_prover_new(int hash_mb, Error *error);

// NULL is allowed.
void series_prover_free(SeriesProver *prover);

typedef struct SeriesQuestion {
    SeriesState start;
    bool has_ten_series;
    Verdict wanted;            // the only one to look for, or VERDICT_UNKNOWN for any
    int max_series;            // of the winner; 0 for any
    uint64_t shortening_nodes; // to go on for after a win is proved, until it is the shortest
    bool wants_line;
} SeriesQuestion;

// Runs until it has a verdict, has ruled out those that are wanted, finds the position too large,
// or has spent the worker's budget. The game must not be over on the board.
//
// "Is the opponent lost after this series?" is the end of the series with VERDICT_LOSS wanted.
void series_prove(SeriesProver *prover, SeriesWorker *worker, const SeriesQuestion *question,
                  SeriesValue *value);

// Whether it is evident that no more than a mate within the series could be proved.
bool series_is_too_large(const SeriesBoard *board, int hash_mb);
