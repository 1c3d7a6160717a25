#include "base/clock.h"

#include "base/windows/system.h"

// Windows' other clocks tick only every 16 ms, which is a whole move in bullet.
Microseconds clock_now(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    int64_t rate = per_second.QuadPart;
    return ticks.QuadPart / rate * SECOND + ticks.QuadPart % rate * SECOND / rate;
}

static Microseconds microseconds_of(FILETIME time) {
    return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10;
}

Microseconds clock_thread_time(void) {
    FILETIME unused;
    FILETIME kernel;
    FILETIME user;
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
    return microseconds_of(kernel) + microseconds_of(user);
}
