// Does errands. It keeps what it has found, as the next errand mostly lies near the last.
#pragma once

#include "losing/solver/errand.h"

// Starts as zeros but for the first three fields.
typedef struct Runner {
    Tablebase *tablebase; // or NULL
    int threads;
    int hash_mb;
    DfpnPool pool;
    Network *network;
    HintLog *hint_log; // NULL while there is no team
} Runner;

// The caller clears the result, also after a failure.
bool runner_run(Runner *runner, const Errand *errand, const Stop *stop, ErrandResult *result,
                Error *error);

// Frees its memory. It may run again.
void runner_forget(Runner *runner);
