#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct SharedWork {
    void (*work)(void *context, int index);
    void *context;
    atomic_int last_index;
    cpu_set_t cores; // that the caller may run on
} SharedWork;

int threads_that_fit(int wanted) {
    if (wanted <= 1) {
        return 1;
    }
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 && cores < wanted ? (int)cores : wanted;
}

static void *run_helper(void *argument) {
    SharedWork *shared = argument;
    (void)sched_setaffinity(0, sizeof shared->cores, &shared->cores);
    shared->work(shared->context, ++shared->last_index);
    return NULL;
}

// Linux often starts a thread on its parent's core, where it waits for milliseconds: much of a
// move in bullet. So a helper starts on another, and is then free to move.
static bool start_helper(pthread_t *helper, SharedWork *shared) {
    cpu_set_t others = shared->cores;
    CPU_CLR(sched_getcpu(), &others);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (CPU_COUNT(&others) > 0) {
        pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
    }
    int failure = pthread_create(helper, &attributes, run_helper, shared);
    pthread_attr_destroy(&attributes);
    return failure == 0;
}

void threads_run(int count, void (*work)(void *context, int index), void *context) {
    SharedWork shared = {work, context};
    (void)sched_getaffinity(0, sizeof shared.cores, &shared.cores);
    pthread_t *helpers = count > 1 ? calloc((size_t)count - 1, sizeof *helpers) : NULL;
    int started = 0;
    while (helpers && started < count - 1 && start_helper(&helpers[started], &shared)) {
        started++;
    }
    work(context, 0);
    for (int i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
    free(helpers);
}
