// There is one thread, so that a page needs no shared memory, and locks have nothing to do.
#include "base/threads.h"

void mutex_lock(Mutex *mutex) {
    (void)mutex;
}

void mutex_unlock(Mutex *mutex) {
    (void)mutex;
}

void condition_wait(Condition *condition, Mutex *mutex) {
    (void)condition;
    (void)mutex;
}

void condition_signal(Condition *condition) {
    (void)condition;
}

bool thread_start(Thread *thread) {
    (void)thread;
    return false;
}

void thread_join(Thread *thread) {
    (void)thread;
}

int cores_online(void) {
    return 1;
}
