// A table can be built only after those that its captures and promotions lead to. So the endings
// are queued in stages, each of one number of men and of pawns. No ending of a stage leads to
// another, so threads take them in any order, and all finish before the next stage begins.
#include "losing/tablebase/job.h"

#include <errno.h>
#include <limits.h>

#include "base/lock.h"
#include "base/resources.h"
#include "base/threads.h"
#include "losing/tablebase/generator.h"
#include "losing/tablebase/verify.h"

enum { MAX_TABLE_THREADS = 8, CACHE_MB_PER_THREAD = 64, FIVE_MEN_CACHE_MB = 2048 };

typedef struct BuildQueue BuildQueue;

// Builds or verifies one ending. It may return early, and succeed, when the job's stop falls due.
typedef bool EndingTask(BuildQueue *queue, int thread, int number, Error *error);

struct BuildQueue {
    const TablebaseJob *job;
    EndingTask *task;
    Ending endings[ALL_ENDINGS];
    uint8_t lacking[ALL_ENDINGS]; // in a build, a bit for each metric that is to be built
    Tablebase *tablebase;
    size_t cache_bytes;
    Generator *generators; // for each thread of a build; otherwise NULL
    size_t memory;         // that they may take together
    Mutex lock;            // of all below
    TablebaseProgress *progress;
    bool is_due[ALL_ENDINGS];
    int next; // the endings of the current stage that no thread has taken yet
    int end;
    bool has_failed;
    Error *error;
};

// A build needs what the chosen endings turn into, too. An ending's successors come before it in
// the list, so one pass backwards reaches them all.
static void queue_init(BuildQueue *queue, const TablebaseJob *job, bool adds_successors,
                       TablebaseProgress *progress) {
    *queue = (BuildQueue){job, .lock = NEW_MUTEX, .progress = progress};
    *progress = (TablebaseProgress){0};
    endings_list(queue->endings);
    EndingSet wanted = ending_set_up_to(job->men);
    for (int i = 0; i < job->chosen_count; i++) {
        Ending chosen = ending_normalised(job->chosen[i]);
        ending_set_add(&wanted, &chosen);
    }
    for (int i = ALL_ENDINGS - 1; i >= 0; i--) {
        const Ending *ending = &queue->endings[i];
        progress->total += queue->is_due[i] = ending_set_has(&wanted, ending);
        if (queue->is_due[i] && adds_successors && ending->count > job->men) {
            EndingSuccessors successors;
            ending_find_successors(ending, &successors);
            for (int k = 0; k < successors.count; k++) {
                ending_set_add(&wanted, &successors.endings[k]);
            }
        }
        if (job->first && ending_number(ending) == ending_number(job->first)) {
            return;
        }
    }
}

// Of the due endings in a range, the one that takes the most memory to build, or NULL.
static const Ending *largest_due(const BuildQueue *queue, int first, int end) {
    const Ending *largest = NULL;
    for (int i = first; i < end; i++) {
        if (queue->is_due[i] &&
            (!largest || generator_bytes(&queue->endings[i]) > generator_bytes(largest))) {
            largest = &queue->endings[i];
        }
    }
    return largest;
}

static int most_threads(const BuildQueue *queue) {
    return threads_that_fit(min_int(queue->job->threads, MAX_TABLE_THREADS));
}

static bool open_tablebase(BuildQueue *queue, int most_mb, Error *error) {
    int cache_mb = (int)min_int64(most_mb, (int64_t)(memory_available() / 4 >> 20));
    queue->cache_bytes = (size_t)cache_mb << 20;
    queue->tablebase = tablebase_open(queue->job->directory, cache_mb, error);
    return queue->tablebase != NULL;
}

static int usual_cache_mb(const BuildQueue *queue) {
    return min_int(most_threads(queue) * CACHE_MB_PER_THREAD, USUAL_TABLE_CACHE_MB);
}

static void count_finished(BuildQueue *queue, const Ending *ending) {
    queue->progress->finished++;
    queue->progress->finished_work += index_groups(ending);
    if (queue->job->on_progress) {
        queue->job->on_progress(queue->job->context, queue->progress);
    }
}

static void run_stage(void *context, int thread) {
    BuildQueue *queue = context;
    mutex_lock(&queue->lock);
    while (queue->next < queue->end && !queue->has_failed && !stop_is_due(queue->job->stop)) {
        int number = queue->next++;
        if (!queue->is_due[number]) {
            continue;
        }
        mutex_unlock(&queue->lock);
        Error error;
        bool has_succeeded = queue->task(queue, thread, number, &error);
        mutex_lock(&queue->lock);
        if (!has_succeeded && !queue->has_failed) {
            queue->has_failed = true;
            *queue->error = error;
        } else if (has_succeeded && !stop_is_due(queue->job->stop)) {
            queue->is_due[number] = false;
            count_finished(queue, &queue->endings[number]);
        }
    }
    mutex_unlock(&queue->lock);
    if (queue->generators) {
        generator_clear(&queue->generators[thread]);
    }
}

static bool share_stage(const Ending *a, const Ending *b) {
    return a->count == b->count && ending_pawns(a) == ending_pawns(b);
}

// Runs the task on every ending that is due, stage by stage, until one fails.
static bool queue_run(BuildQueue *queue, EndingTask *task, Error *error) {
    const Ending *endings = queue->endings;
    for (int i = 0; i < ALL_ENDINGS; i++) {
        queue->progress->total_work += queue->is_due[i] ? index_groups(&endings[i]) : 0;
    }
    queue->task = task;
    queue->error = error;
    while (queue->end < ALL_ENDINGS && !queue->has_failed) {
        queue->next = queue->end;
        while (queue->end < ALL_ENDINGS &&
               share_stage(&endings[queue->next], &endings[queue->end])) {
            queue->end++;
        }
        const Ending *largest = largest_due(queue, queue->next, queue->end);
        if (largest) {
            size_t fitting = queue->generators ? queue->memory / generator_bytes(largest) : INT_MAX;
            threads_run(clamp_int((int)fitting, 1, most_threads(queue)), run_stage, queue);
        }
    }
    for (int i = ALL_ENDINGS - 1; i >= 0; i--) {
        queue->progress->next = queue->is_due[i] ? endings[i] : queue->progress->next;
    }
    return !queue->has_failed;
}

static bool is_intact(const TablebaseJob *job, const Ending *ending, Metric metric) {
    Error damage;
    bool is_sound = table_check(job->directory, ending, metric, &damage);
    if (!is_sound && job->on_damage) {
        job->on_damage(job->context, &damage);
    }
    return is_sound;
}

// Drops the tables that are intact. Checking many of five men takes long, so after the stop the
// rest are left due.
static void plan_build(BuildQueue *queue) {
    EndingSet found[METRIC_COUNT];
    table_files_list(queue->job->directory, found);
    for (int i = 0; i < ALL_ENDINGS; i++) {
        const Ending *ending = &queue->endings[i];
        if (!queue->is_due[i] ||
            (ending->count > USUAL_TABLE_MEN && stop_is_due(queue->job->stop))) {
            continue;
        }
        for (Metric metric = 0; metric < metrics_of(ending); metric++) {
            bool is_kept =
                ending_set_has(&found[metric], ending) && is_intact(queue->job, ending, metric);
            queue->lacking[i] |= (uint8_t)(!is_kept << metric);
        }
        queue->is_due[i] = queue->lacking[i] != 0;
        queue->progress->kept += !queue->is_due[i];
    }
}

// An estimate, at or a little above the average of such files: single ones differ a hundredfold.
static uint64_t file_bytes(const Ending *ending, Metric metric) {
    enum { DISK_BLOCK = 4096 };
    // Without pawns, and with them.
    static const uint64_t ENTRIES_PER_BYTE[][2] = {
        [METRIC_DTZ] = {100, 30}, [METRIC_DTW] = {60, 17}};
    return table_entries(ending) / ENTRIES_PER_BYTE[metric][ending_has_pawns(ending)] + DISK_BLOCK;
}

static bool check_room(BuildQueue *queue, Error *error) {
    const TablebaseJob *job = queue->job;
    uint64_t bytes = 0;
    for (int i = 0; i < ALL_ENDINGS; i++) {
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            bytes += queue->lacking[i] >> metric & 1 ? file_bytes(&queue->endings[i], metric) : 0;
        }
    }
    uint64_t disk = disk_available(job->directory);
    if (bytes > disk) {
        return FAIL(error, "%s: the tables need about %s of disk, and only %s is free",
                    job->directory, size_text(bytes).text, size_text(disk).text);
    }
    const Ending *largest = largest_due(queue, 0, ALL_ENDINGS);
    uint64_t memory = memory_available();
    uint64_t spare = memory - (uint64_t)min_int64((int64_t)memory, (int64_t)queue->cache_bytes);
    int64_t allowed = (int64_t)(job->memory_mb ? job->memory_mb : USUAL_BUILD_MB) << 20;
    queue->memory = (size_t)min_int64((int64_t)spare, allowed);
    return !largest || generator_bytes(largest) <= memory ||
           FAIL(error, "building %s needs %s of memory, and only %s is available",
                ending_name(largest).text, size_text(generator_bytes(largest)).text,
                size_text(memory).text);
}

static bool build_table(BuildQueue *queue, int thread, int number, Error *error) {
    Generator *gen = &queue->generators[thread];
    gen->directory = queue->job->directory;
    gen->stop = queue->job->stop;
    gen->error = error;
    for (Metric metric = 0; metric < METRIC_COUNT && !stop_is_due(gen->stop); metric++) {
        if (queue->lacking[number] >> metric & 1 &&
            !generator_build(gen, &queue->endings[number], metric, queue->tablebase)) {
            return false;
        }
    }
    return true;
}

static bool build_all(BuildQueue *queue, Error *error) {
    plan_build(queue);
    queue->generators = calloc(MAX_TABLE_THREADS, sizeof *queue->generators);
    bool is_built = (queue->generators || FAIL_MEMORY(error)) &&
                    open_tablebase(queue, usual_cache_mb(queue), error) &&
                    check_room(queue, error) && queue_run(queue, build_table, error);
    free(queue->generators);
    tablebase_close(queue->tablebase);
    return is_built;
}

bool tablebase_build(const TablebaseJob *job, TablebaseProgress *progress, Error *error) {
    BuildQueue queue;
    queue_init(&queue, job, true, progress);
    // Two builds would write into each other's unfinished files.
    FolderLock lock;
    if (!lock_folder(&lock, job->directory)) {
        return errno == EWOULDBLOCK
                   ? FAIL(error, "%s: another build is at work here", job->directory)
                   : FAIL_SYSTEM(error, job->directory);
    }
    bool is_built = build_all(&queue, error);
    unlock_folder(&lock);
    return is_built;
}

static bool verify_table(BuildQueue *queue, int thread, int number, Error *error) {
    (void)thread;
    return table_verify(queue->tablebase, &queue->endings[number], queue->job->stop, error);
}

bool tablebase_verify(const TablebaseJob *job, TablebaseProgress *progress, Error *error) {
    BuildQueue queue;
    queue_init(&queue, job, false, progress);
    const Ending *largest = largest_due(&queue, 0, ALL_ENDINGS);
    bool is_large = largest && largest->count > USUAL_TABLE_MEN;
    bool is_right =
        open_tablebase(&queue, is_large ? FIVE_MEN_CACHE_MB : usual_cache_mb(&queue), error) &&
        queue_run(&queue, verify_table, error);
    tablebase_close(queue.tablebase);
    return is_right;
}
