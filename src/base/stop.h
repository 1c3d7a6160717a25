#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/clock.h"

// Tells long work when to end. Another thread or a signal handler may change it meanwhile.
typedef struct Stop {
    atomic_bool requested;
    _Atomic(Microseconds) last_start; // after this moment no new round of work begins
    _Atomic(Microseconds) deadline;   // at this moment the work breaks off
} Stop;

static inline void stop_reset(Stop *stop) {
    stop->requested = false;
    stop->last_start = NEVER;
    stop->deadline = NEVER;
}

static inline bool stop_is_due(const Stop *stop) {
    return stop->requested || clock_now() >= stop->deadline;
}

static inline bool stop_allows_new_round(const Stop *stop) {
    return !stop_is_due(stop) && clock_now() < stop->last_start;
}
