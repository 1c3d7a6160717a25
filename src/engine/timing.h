// Time management. A Stop's `last_start` is the soft limit, and its `deadline` the hard one.
#pragma once

#include "base/stop.h"
#include "core/rules.h"

typedef struct PlayerClock {
    Microseconds remaining;
    Microseconds increment; // for each turn
    int turns_to_go;        // until more time is added, or 0
    Microseconds overhead;  // lost on each turn outside the engine
} PlayerClock;

// Both only ever shorten the time that `stop` allows.

// Ends the work early enough for its answer to be out within `duration` of `start`.
void timing_limit_to(Stop *stop, Microseconds start, Microseconds duration);

// Gives a turn that began at `start` its share of the clock.
void timing_share_clock(Stop *stop, Microseconds start, const PlayerClock *clock,
                        const Rules *rules);
