#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/clock.h"

// Lets a scheduler put long work to sleep for a while, wherever that asks whether to stop. So work
// must not ask while it holds a lock that other work needs.
typedef struct Pacer {
    void (*yield)(struct Pacer *pacer);
} Pacer;

// Tells long work when to end. Another thread or a signal handler may change it meanwhile.
typedef struct Stop {
    atomic_bool requested;
    _Atomic(Microseconds) last_start; // after this moment no new round of work begins
    _Atomic(Microseconds) deadline;   // at this moment the work breaks off
    Pacer *pacer;                     // or NULL
} Stop;

static inline void stop_reset(Stop *stop) {
    stop->requested = false;
    stop->last_start = NEVER;
    stop->deadline = NEVER;
    stop->pacer = NULL;
}

static inline bool stop_is_due(const Stop *stop) {
    if (stop->pacer) {
        stop->pacer->yield(stop->pacer);
    }
    return stop->requested || clock_now() >= stop->deadline;
}

static inline bool stop_allows_new_round(const Stop *stop) {
    return !stop_is_due(stop) && clock_now() < stop->last_start;
}
