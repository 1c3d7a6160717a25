#include "base/posix/clock.h"

Microseconds clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

Microseconds clock_now(void) {
    return clock_read(CLOCK_MONOTONIC);
}

Microseconds clock_thread_time(void) {
    return clock_read(CLOCK_THREAD_CPUTIME_ID);
}
