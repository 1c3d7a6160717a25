// Runs one "go" at a time in a thread of its own, so that commands are answered meanwhile.
#pragma once

#include <pthread.h>

#include "engine/engine.h"
#include "io/proof_inputs.h"
#include "uci/go.h"
#include "uci/options.h"

// While a search runs, only the functions below may touch its Thinker.
typedef struct Thinker {
    Engine *engine;
    ProofInputs inputs;
    History history;
    Go go;
    UciOptions options;
    uint64_t seed;
    uint64_t opening_seed;
    uint64_t max_nodes;

    Stop stop;
    Microseconds start;
    Microseconds last_info;
    char *info; // the latest of this search, or NULL
    bool has_thread;
    atomic_bool is_busy;
    pthread_t thread;
    pthread_mutex_t lock; // guards go.is_ponder and `info` while a search runs
    pthread_cond_t released;
} Thinker;

bool thinker_open(Thinker *thinker, Error *error);

void thinker_close(Thinker *thinker);

// Replaces its tables and its proof, and leaves `inputs` empty.
void thinker_take_inputs(Thinker *thinker, ProofInputs *inputs);

// Searches `history` as `go` and `options` say. The clock has run since `start`.
bool thinker_start(Thinker *thinker, Microseconds start, Error *error);

void thinker_stop(Thinker *thinker);

void thinker_ponderhit(Thinker *thinker);

bool thinker_ends_by_itself(const Thinker *thinker);

// Waits for the answer to the last "go". A search that would not end by itself is stopped.
void thinker_finish(Thinker *thinker);
