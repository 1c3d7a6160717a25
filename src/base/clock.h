#pragma once

#include <stdint.h>

// A duration, or a moment on the monotonic clock.
typedef int64_t Microseconds;

#define MILLISECOND INT64_C(1000)
#define SECOND INT64_C(1000000)
#define NEVER INT64_MAX

Microseconds clock_now(void);

// The processor time that the calling thread has used.
Microseconds clock_thread_time(void);
