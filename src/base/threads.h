// Threads and their locks. C11's <threads.h> would do, but MinGW lacks it and GCC's ThreadSanitizer
// does not know it.
#pragma once

#include <stdbool.h>

#if defined(_WIN32) || defined(__wasm__)
typedef void *SystemThread;
typedef void *SystemMutex;
typedef void *SystemCondition;
#define SYSTEM_MUTEX 0
#define SYSTEM_CONDITION 0
#else
#include <pthread.h>
typedef struct PosixThread {
    pthread_t id;
#ifdef __linux__
    cpu_set_t cores; // that its parent may run on
#endif
} SystemThread;
typedef pthread_mutex_t SystemMutex;
typedef pthread_cond_t SystemCondition;
#define SYSTEM_MUTEX PTHREAD_MUTEX_INITIALIZER
#define SYSTEM_CONDITION PTHREAD_COND_INITIALIZER
#endif

// The searches are recursive, and most systems give a thread far less than Linux does.
enum { THREAD_STACK_BYTES = 8 << 20 };

// It starts as NEW_MUTEX, and holds nothing that has to be freed.
typedef struct Mutex {
    SystemMutex system;
} Mutex;

#define NEW_MUTEX ((Mutex){SYSTEM_MUTEX})

void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

// Likewise with NEW_CONDITION.
typedef struct Condition {
    SystemCondition system;
} Condition;

#define NEW_CONDITION ((Condition){SYSTEM_CONDITION})

// It may also return without a signal.
void condition_wait(Condition *condition, Mutex *mutex);
void condition_signal(Condition *condition);

typedef struct Thread {
    void (*run)(void *context);
    void *context;
    bool is_helper; // its parent goes on working, so it should start on another core
    SystemThread system;
} Thread;

// Calls `run` on a new thread, if the system has one to give. The Thread must stay in place until
// it is joined.
bool thread_start(Thread *thread);
void thread_join(Thread *thread);

// The cores that are online, or 0 if the system does not tell.
int cores_online(void);

// From 1 to the number of cores. More threads would only wait their turn to see that time is up.
int threads_that_fit(int wanted);

// Runs `work` on so many threads, the caller's among them, and waits for all. The caller's has
// index 0. A thread that cannot be started leaves its share to the others.
void threads_run(int count, void (*work)(void *context, int index), void *context);
