#include "server/engines/work_limit.h"

#include "base/clock.h"

static _Thread_local Microseconds earliest_end = NEVER; // on the clock, which is quicker to read
static _Thread_local Microseconds processor_time_end;

void work_limit_begin(int seconds) {
    earliest_end = clock_now() + seconds * SECOND;
    processor_time_end = clock_thread_time() + seconds * SECOND;
}

void work_limit_end(void) {
    earliest_end = NEVER;
}

bool work_limit_allows(Error *error) {
    return clock_now() < earliest_end || clock_thread_time() < processor_time_end ||
           FAIL(error, "these moves take too long to check; send fewer at a time");
}
