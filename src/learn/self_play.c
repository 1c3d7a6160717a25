// Self-play on threads. Each thread plays one batch after another, and their blocks are written in
// order. So the file does not depend on the number of threads, and a resumed run repeats no game.
#include "learn/self_play.h"

#include <stdlib.h>

#include "base/threads.h"

// A block that is not yet written.
typedef struct UnwrittenBlock {
    struct UnwrittenBlock *next;
    bool is_played;
    size_t count;
    uint8_t samples[]; // room for SAMPLES_PER_BLOCK
} UnwrittenBlock;

typedef struct SelfPlayRun {
    const SelfPlayRequest *request;
    int least_samples;
    Mutex lock; // for the rest
    FILE *file;
    DataSize written;
    UnwrittenBlock *pending; // in the order of the file
    bool has_failed;
    Error *error;
} SelfPlayRun;

// Adds a block to those pending, and gives its batch. NULL if those are enough already, or for lack
// of memory.
static UnwrittenBlock *take_batch(SelfPlayRun *run, GameBatch *batch) {
    DataSize expected = run->written;
    UnwrittenBlock **end = &run->pending;
    for (; *end; end = &(*end)->next) {
        expected.blocks++;
        expected.samples += (*end)->is_played ? (*end)->count : (size_t)run->least_samples;
    }
    if (expected.samples >= run->request->positions) {
        return NULL;
    }
    *batch = (GameBatch){batch_seed(run->request->seed, expected.blocks), run->least_samples};
    *end = calloc(1, sizeof **end + SAMPLES_PER_BLOCK * run->request->method->format->sample_size);
    run->has_failed = !(*end || FAIL_MEMORY(run->error));
    return *end;
}

// A stop may leave a block empty. Skipping it would give the later blocks the wrong numbers.
static bool can_write_next(const SelfPlayRun *run) {
    const UnwrittenBlock *next = run->pending;
    return next && next->is_played && next->count > 0 &&
           run->written.samples < run->request->positions;
}

static void drop_next(SelfPlayRun *run) {
    UnwrittenBlock *dropped = run->pending;
    run->pending = dropped->next;
    free(dropped);
}

static bool write_blocks(SelfPlayRun *run, Error *error) {
    const SelfPlayRequest *request = run->request;
    while (can_write_next(run)) {
        const UnwrittenBlock *block = run->pending;
        if (!samples_append(run->file, request->method->format, block->samples, block->count,
                            error)) {
            return FAIL_AT(error, "%s", request->path);
        }
        run->written.samples += block->count;
        run->written.blocks++;
        drop_next(run);
        request->progress(request->context, run->written.samples);
    }
    return true;
}

static void work(void *context, int thread) {
    (void)thread;
    SelfPlayRun *run = context;
    const SelfPlayRequest *request = run->request;
    GameBatch batch;
    UnwrittenBlock *own;
    mutex_lock(&run->lock);
    while (!run->has_failed && !stop_is_due(request->stop) && (own = take_batch(run, &batch))) {
        mutex_unlock(&run->lock);
        Error error;
        bool is_played = request->method->fill(request, batch, own->samples, &own->count, &error);
        mutex_lock(&run->lock);
        own->is_played = is_played;
        if (!run->has_failed && !(is_played && write_blocks(run, &error))) {
            run->has_failed = true;
            *run->error = error;
        }
    }
    mutex_unlock(&run->lock);
}

bool self_play(const SelfPlayRequest *request, Error *error) {
    SelfPlayRun run = {
        .request = request,
        .least_samples = request->positions < FULL_BATCH ? (int)request->positions : FULL_BATCH,
        .lock = NEW_MUTEX,
        .error = error,
    };
    run.file = samples_open_to_append(request->path, request->method->format, &run.written, error);
    if (!run.file) {
        return false;
    }
    threads_run(request->threads, work, &run);
    while (run.pending) {
        drop_next(&run);
    }
    fclose(run.file);
    return !run.has_failed;
}
