#include "engine/timing.h"

void timing_limit_to(Stop *stop, Microseconds start, Microseconds duration) {
    // For the last nodes, the output, and a scheduler that may be slow to wake the reader.
    Microseconds margin = min_int64(3 * MILLISECOND + duration / 12, 50 * MILLISECOND);
    stop->deadline = min_int64(stop->deadline, start + max_int64(duration - margin, duration / 4));
}

void timing_share_clock(Stop *stop, Microseconds start, const PlayerClock *clock,
                        const Rules *rules) {
    enum { SERIES_TO_PLAN_FOR = 8, MOVES_TO_PLAN_FOR = 20 };
    int turns = rules->has_series ? SERIES_TO_PLAN_FOR : MOVES_TO_PLAN_FOR;
    if (clock->turns_to_go > 0) {
        turns = min_int(turns, clock->turns_to_go);
    }
    Microseconds usable = max_int64(clock->remaining - clock->overhead, 0);
    Microseconds share = usable / turns + max_int64(clock->increment - clock->overhead, 0);
    // An iteration takes longer than all before it, so one that starts late would seldom finish.
    stop->last_start = min_int64(stop->last_start, start + share / 2);
    timing_limit_to(stop, start, min_int64(2 * share, turns == 1 ? usable * 3 / 4 : usable / 2));
}
