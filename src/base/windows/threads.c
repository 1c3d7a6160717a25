#include "base/threads.h"

#include <process.h>

#include "base/windows/system.h"

_Static_assert(sizeof(SRWLOCK) == sizeof(Mutex) && sizeof(CONDITION_VARIABLE) == sizeof(Condition),
               "threads.h spares its readers <windows.h>");

void mutex_lock(Mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(Mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void condition_wait(Condition *condition, Mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void condition_signal(Condition *condition) {
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall run_thread(void *argument) {
    Thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool thread_start(Thread *thread) {
    thread->system = (HANDLE)_beginthreadex(NULL, THREAD_STACK_BYTES, run_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->system != NULL;
}

void thread_join(Thread *thread) {
    WaitForSingleObject(thread->system, INFINITE);
    CloseHandle(thread->system);
}

int cores_online(void) {
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
