#include "base/threads.h"

#include <sched.h>
#include <unistd.h>

void mutex_lock(Mutex *mutex) {
    pthread_mutex_lock(&mutex->system);
}

void mutex_unlock(Mutex *mutex) {
    pthread_mutex_unlock(&mutex->system);
}

void condition_wait(Condition *condition, Mutex *mutex) {
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller has the loop
    pthread_cond_wait(&condition->system, &mutex->system);
}

void condition_signal(Condition *condition) {
    pthread_cond_signal(&condition->system);
}

static void *run_thread(void *argument) {
    Thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

#ifdef __linux__
static void *run_on_any_core(void *argument) {
    Thread *thread = argument;
    (void)sched_setaffinity(0, sizeof thread->system.cores, &thread->system.cores);
    return run_thread(thread);
}

// Linux often starts a thread on its parent's core, where it waits for milliseconds: much of a
// move in bullet. So a helper starts on another, and is then free to move.
static bool create(Thread *thread, pthread_attr_t *attributes) {
    cpu_set_t *cores = &thread->system.cores;
    bool is_moved = thread->is_helper && sched_getaffinity(0, sizeof *cores, cores) == 0 &&
                    CPU_COUNT(cores) > 1;
    if (is_moved) {
        cpu_set_t others = *cores;
        CPU_CLR(sched_getcpu(), &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    }
    return pthread_create(&thread->system.id, attributes, is_moved ? run_on_any_core : run_thread,
                          thread) == 0;
}
#else
static bool create(Thread *thread, pthread_attr_t *attributes) {
    return pthread_create(&thread->system.id, attributes, run_thread, thread) == 0;
}
#endif

bool thread_start(Thread *thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    bool is_started = create(thread, &attributes);
    pthread_attr_destroy(&attributes);
    return is_started;
}

void thread_join(Thread *thread) {
    pthread_join(thread->system.id, NULL);
}

int cores_online(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 0;
}
