#include "core/perft.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "base/threads.h"
#include "core/rules.h"

// The last plies go to the variant's own perft, which is faster but has no cache and cannot be
// stopped.
enum { FAST_DEPTH = 3, FAST_DEPTH_WITH_CACHE = 2 };

typedef struct CachedCount {
    uint64_t key;
    uint64_t count;
} CachedCount;

typedef struct PerftJob {
    const Position *root;
    const PerftRequest *request;
    PerftCounts *counts;
    size_t cache_size; // entries for each worker
    atomic_int next_move;
    atomic_bool failed;
    bool is_finished[MAX_MOVES];
    Error *error; // written by the first worker to fail
} PerftJob;

typedef struct PerftWorker {
    PerftJob *job;
    CachedCount *cache;
    Error error;
} PerftWorker;

static bool count_after(PerftWorker *worker, const Position *before, Move move, int depth,
                        uint64_t *count);

static bool count_paths(PerftWorker *worker, const Position *position, int depth, uint64_t *count) {
    if (worker->job->failed || stop_is_due(worker->job->request->stop)) {
        return FAIL(&worker->error, "stopped before the count was complete");
    }
    if (depth <= (worker->cache ? FAST_DEPTH_WITH_CACHE : FAST_DEPTH)) {
        return position->rules->perft(position, depth, count, &worker->error);
    }
    MoveList moves;
    if (!position->rules->legal_moves(position, NO_SQUARE, &moves, &worker->error)) {
        return false;
    }
    *count = 0;
    for (int i = 0; i < moves.count; i++) {
        uint64_t part;
        if (!count_after(worker, position, moves.moves[i], depth - 1, &part)) {
            return false;
        }
        *count += part;
    }
    return true;
}

static bool count_after(PerftWorker *worker, const Position *before, Move move, int depth,
                        uint64_t *count) {
    if (depth == 0) {
        *count = 1;
        return true;
    }
    Position position = *before;
    position.rules->play(&position, move);
    if (!worker->cache) {
        return count_paths(worker, &position, depth, count);
    }
    uint64_t state =
        (uint64_t)position.number << 32 | (uint64_t)position.played << 16 | (uint64_t)depth;
    uint64_t key = position_key(&position) ^ random_mix(state);
    CachedCount *entry = &worker->cache[key % worker->job->cache_size];
    *count = entry->count;
    if (entry->key != key && !count_paths(worker, &position, depth, count)) {
        return false;
    }
    *entry = (CachedCount){key, *count};
    return true;
}

static bool count_share(PerftWorker *worker) {
    PerftJob *job = worker->job;
    if (job->cache_size > 0) {
        worker->cache = calloc(job->cache_size, sizeof *worker->cache);
        if (!worker->cache) {
            return FAIL(&worker->error, "cannot allocate %d MB of hash", job->request->hash_mb);
        }
    }
    const MoveList *moves = &job->counts->first_moves;
    for (int i = job->next_move++; i < moves->count; i = job->next_move++) {
        if (!count_after(worker, job->root, moves->moves[i], job->request->depth - 1,
                         &job->counts->by_first_move[i])) {
            return false;
        }
        job->is_finished[i] = true;
    }
    return true;
}

static void work(void *shared_job, int index) {
    (void)index;
    PerftWorker worker = {.job = shared_job};
    if (!count_share(&worker) && !atomic_exchange(&worker.job->failed, true)) {
        *worker.job->error = worker.error;
    }
    free(worker.cache);
}

static bool list_first_moves(const Position *position, int skipped, MoveList *moves, Error *error) {
    if (!position->rules->legal_moves(position, NO_SQUARE, moves, error)) {
        return false;
    }
    if (skipped > moves->count) {
        return FAIL(error, "there are only %d first moves", moves->count);
    }
    moves->count -= skipped;
    memmove(moves->moves, moves->moves + skipped, (size_t)moves->count * sizeof *moves->moves);
    return true;
}

bool perft_count(const Position *position, const PerftRequest *request, PerftCounts *counts,
                 Error *error) {
    counts->first_moves.count = counts->finished = 0;
    counts->total = request->depth == 0;
    if (request->depth == 0) {
        return true;
    }
    if (!list_first_moves(position, request->skipped, &counts->first_moves, error)) {
        return false;
    }
    int threads = clamp_int(request->threads, 1, counts->first_moves.count);
    PerftJob job = {
        .root = position,
        .request = request,
        .counts = counts,
        .cache_size = ((size_t)request->hash_mb << 20) / sizeof(CachedCount) / (size_t)threads,
        .error = error,
    };
    threads_run(threads, work, &job);
    while (counts->finished < counts->first_moves.count && job.is_finished[counts->finished]) {
        counts->total += counts->by_first_move[counts->finished++];
    }
    return !job.failed;
}
