// Each thread plays one batch after another. Their blocks are written in order, so the file does
// not depend on the threads, and a run that goes on from it plays no game again.
#include "study/training/self_play.h"

#include <pthread.h>

#include "base/threads.h"
#include "losing/search/search.h"
#include "study/training/batch.h"

// A block that is not yet written.
typedef struct Pending {
    struct Pending *next;
    bool is_played;
    Block block;
} Pending;

typedef struct Recording {
    const SelfPlayRequest *request;
    int least_samples;
    pthread_mutex_t lock; // for the rest
    FILE *file;
    DataSize written;
    Pending *pending; // in the order of the file
    bool has_failed;
    Error *error;
} Recording;

// Adds a block to those pending. NULL if they will be enough, or for lack of memory.
static Pending *take_batch(Recording *recording, Batch *batch) {
    DataSize promised = recording->written;
    Pending **end = &recording->pending;
    for (; *end; end = &(*end)->next) {
        promised.blocks++;
        promised.samples +=
            (*end)->is_played ? (*end)->block.count : (size_t)recording->least_samples;
    }
    if (promised.samples >= recording->request->positions) {
        return NULL;
    }
    *batch =
        (Batch){batch_seed(recording->request->seed, promised.blocks), recording->least_samples};
    *end = calloc(1, sizeof **end);
    recording->has_failed = !(*end || FAIL_MEMORY(recording->error));
    return *end;
}

// A stop may leave a block empty. To pass over it would give the later ones the wrong places.
static bool can_write_next(const Recording *recording) {
    const Pending *next = recording->pending;
    return next && next->is_played && next->block.count > 0 &&
           recording->written.samples < recording->request->positions;
}

static void drop_next(Recording *recording) {
    Pending *dropped = recording->pending;
    recording->pending = dropped->next;
    free(dropped);
}

static bool write_blocks(Recording *recording, Error *error) {
    const SelfPlayRequest *request = recording->request;
    while (can_write_next(recording)) {
        const Block *block = &recording->pending->block;
        if (!samples_append(recording->file, block->samples, block->count, error)) {
            return FAIL_AT(error, "%s", request->path);
        }
        recording->written.samples += block->count;
        recording->written.blocks++;
        drop_next(recording);
        request->progress(request->context, recording->written.samples);
    }
    return true;
}

static void work(void *context, int thread) {
    (void)thread;
    Recording *recording = context;
    const SelfPlayRequest *request = recording->request;
    SearchRequest search = {.knowledge = &(LosingKnowledge){request->network},
                            .nodes = request->nodes,
                            .stop = request->stop};
    Batch batch;
    Pending *own;
    pthread_mutex_lock(&recording->lock);
    while (!recording->has_failed && !stop_is_due(request->stop) &&
           (own = take_batch(recording, &batch))) {
        pthread_mutex_unlock(&recording->lock);
        Error error;
        bool is_played = batch_fill(batch, &search, &own->block, &error);
        pthread_mutex_lock(&recording->lock);
        own->is_played = is_played;
        if (!recording->has_failed && !(is_played && write_blocks(recording, &error))) {
            recording->has_failed = true;
            *recording->error = error;
        }
    }
    pthread_mutex_unlock(&recording->lock);
}

bool self_play(const SelfPlayRequest *request, Error *error) {
    Recording recording = {
        .request = request,
        .least_samples = request->positions < FULL_BATCH ? (int)request->positions : FULL_BATCH,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .error = error,
    };
    recording.file = samples_open_to_append(request->path, &recording.written, error);
    if (!recording.file) {
        return false;
    }
    threads_run(request->threads, work, &recording);
    while (recording.pending) {
        drop_next(&recording);
    }
    fclose(recording.file);
    return !recording.has_failed;
}
