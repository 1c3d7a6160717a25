// While the engines have a job for every slot, heavy work that runs beside them rests for most of
// the time, so that it cannot take the processors from them.
#pragma once

#include "base/stop.h"

// So many times as long as it has worked.
enum { REST_FACTOR = 3 };

typedef struct Crowding {
    Pacer pacer; // for the Stop of a background thread
    atomic_bool engines_are_full;
    atomic_int resting_threads;
    _Atomic(Microseconds) last_rest;
} Crowding;

void crowding_init(Crowding *crowding);

// Whether heavy work is going on beside the engines, as some has lately had to rest.
static inline bool crowding_has_heavy_work(const Crowding *crowding) {
    return clock_now() - crowding->last_rest < SECOND;
}
