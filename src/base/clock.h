#pragma once

#include <stdint.h>
#include <time.h>

// A duration, or a moment on the monotonic clock.
typedef int64_t Microseconds;

#define MILLISECOND INT64_C(1000)
#define SECOND INT64_C(1000000)
#define NEVER INT64_MAX

static inline Microseconds clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static inline Microseconds clock_now(void) {
    return clock_read(CLOCK_MONOTONIC);
}

// The processor time that the calling thread has used.
static inline Microseconds clock_thread_time(void) {
    return clock_read(CLOCK_THREAD_CPUTIME_ID);
}
