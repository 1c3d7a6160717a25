#include "base/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct SharedWork {
    void (*work)(void *context, int index);
    void *context;
    atomic_int last_index;
} SharedWork;

int threads_that_fit(int wanted) {
    if (wanted <= 1) {
        return 1;
    }
    int cores = cores_online();
    return cores > 0 && cores < wanted ? cores : wanted;
}

static void run_helper(void *argument) {
    SharedWork *shared = argument;
    shared->work(shared->context, ++shared->last_index);
}

void threads_run(int count, void (*work)(void *context, int index), void *context) {
    SharedWork shared = {work, context};
    Thread *helpers = count > 1 ? calloc((size_t)count - 1, sizeof *helpers) : NULL;
    int started = 0;
    for (; helpers && started < count - 1; started++) {
        helpers[started] = (Thread){run_helper, &shared, .is_helper = true};
        if (!thread_start(&helpers[started])) {
            break;
        }
    }
    work(context, 0);
    for (int i = 0; i < started; i++) {
        thread_join(&helpers[i]);
    }
    free(helpers);
}
