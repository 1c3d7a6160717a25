#include "base/clock.h"

#include "base/wasm/host.h"

Microseconds clock_now(void) {
    return (Microseconds)(host_milliseconds() * MILLISECOND);
}

// JavaScript does not tell.
Microseconds clock_thread_time(void) {
    return clock_now();
}
