#include "base/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct SharedWork {
    void (*work)(void *context, int index);
    void *context;
    atomic_int last_index;
} SharedWork;

int threads_that_fit(int wanted) {
    if (wanted <= 1) {
        return 1;
    }
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 && cores < wanted ? (int)cores : wanted;
}

static void *help(void *argument) {
    SharedWork *shared = argument;
    shared->work(shared->context, ++shared->last_index);
    return NULL;
}

void threads_run(int count, void (*work)(void *context, int index), void *context) {
    SharedWork shared = {work, context};
    pthread_t *helpers = count > 1 ? calloc((size_t)count - 1, sizeof *helpers) : NULL;
    int started = 0;
    while (helpers && started < count - 1 &&
           pthread_create(&helpers[started], NULL, help, &shared) == 0) {
        started++;
    }
    work(context, 0);
    for (int i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
    free(helpers);
}
