// The exhaustive search for a mate. Each position is searched once, whatever the order of the moves
// that lead to it, and not at all if a lower bound rules it out. It can pause and go on.
#pragma once

#include <stdatomic.h>

#include "series/mate/line.h"

// Positions that are proved to hold no mate, shared by threads. It serves one variant.
typedef struct ProofTable {
    _Atomic(uint64_t) *entries;
    size_t count; // even
} ProofTable;

static inline bool proof_table_create(ProofTable *table, size_t bytes, Error *error) {
    table->count = bytes / (2 * sizeof *table->entries) * 2;
    table->entries = calloc(table->count, sizeof *table->entries);
    return table->entries || FAIL(error, "cannot allocate %zu MB of hash", bytes >> 20);
}

typedef struct ProofFrame ProofFrame;

// All zeros, with `table` and `variety` set, is a Prover that may be started or freed.
typedef struct Prover {
    const ProofTable *table;
    uint64_t variety; // unless 0, changes the order of the moves, so that threads share the work
    const MoveList *first_moves;
    int moves;
    bool is_exact;
    ProofFrame *frames;
    size_t capacity;
    int depth;
} Prover;

typedef enum ProverState {
    PROOF_PAUSED,
    PROOF_MATE,
    PROOF_NONE,
    PROOF_UNDECIDED, // no mate was found, but a chain of cross-checks was too long to judge
} ProverState;

typedef struct ProofRequest {
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    int moves;                   // at least 1
    bool is_exact;               // whether the mate must take all of them
} ProofRequest;

// Returns false when memory runs out.
SIMD_DECLARE(bool, prover_start, Prover *prover, const ProofRequest *request);

// Goes on for about `nodes`, or until the budget is spent. After any answer but PROOF_PAUSED the
// prover must be started again.
SIMD_DECLARE(ProverState, prover_run, Prover *prover, Referee *referee, Budget *budget,
             uint64_t nodes, Line *mate);

static inline bool prover_start(Prover *prover, const ProofRequest *request) {
    return SIMD_CHOOSE(prover_start)(prover, request);
}

static inline ProverState prover_run(Prover *prover, Referee *referee, Budget *budget,
                                     uint64_t nodes, Line *mate) {
    return SIMD_CHOOSE(prover_run)(prover, referee, budget, nodes, mate);
}

static inline void prover_free(Prover *prover) {
    free(prover->frames);
    prover->frames = NULL;
    prover->capacity = 0;
}
