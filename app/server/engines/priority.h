// The server's threads give way to its network loop, which keeps the priority of the process.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

// As for nice. A library thread may hold a lock, and so comes before the engines.
typedef enum ThreadPriority { LIBRARY_PRIORITY = 10, ENGINE_PRIORITY = 19 } ThreadPriority;

// On Linux a priority is the thread's own.
static inline void thread_set_priority(ThreadPriority priority) {
    setpriority(PRIO_PROCESS, (id_t)gettid(), priority);
}
