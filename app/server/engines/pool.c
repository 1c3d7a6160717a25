// A thread pool with a FIFO queue for each kind of job. A free thread takes the first kind, in
// order of priority, that is within its quota of threads. The quotas leave threads for the moves of
// games. A review runs in slices, and goes to the back of its queue after each.
//
// A job is in exactly one list at a time: its `waiting` queue, or `started`. An engine's thread
// only leaves reports on it. The network loop delivers them, and is alone in freeing jobs.
#include "server/engines/pool.h"

#include <pthread.h>

#include "server/engines/priority.h"

struct PoolJob {
    EngineJob work; // first, so that its progress leads back here
    EnginePool *pool;
    JobCallback *callback; // NULL once cancelled
    void *owner;
    // The pool's lock guards the rest.
    uint64_t ticket; // its place in the order of arrival at the queues
    json_t *report;  // not yet delivered
    bool is_done;
};

struct EnginePool {
    PoolSettings settings;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    GQueue waiting[JOB_KINDS];
    GQueue started; // running, or done and not yet delivered
    int running[JOB_KINDS];
    uint64_t tickets;
    bool is_stopping;
    int thread_count;
    pthread_t threads[MAX_THREADS];
};

static void job_free(void *context) {
    PoolJob *job = context;
    engine_job_clear(&job->work);
    json_decref(job->report);
    g_free(job);
}

// Mate searches, analyses, solving and reviews share half of the threads. Solving gets a quarter at
// most, as do look-ups, and waivers outside games.
static bool is_within_quota(const EnginePool *pool, JobKind kind) {
    const int *running = pool->running;
    int threads = pool->settings.threads;
    int searches = 0;
    for (JobKind each = JOB_MATE; each < JOB_KINDS; each++) {
        searches += running[each];
    }
    bool is_within_half = searches < (threads + 1) / 2;
    bool is_within_quarter = running[kind] < (threads + 3) / 4;
    switch (kind) {
    case JOB_MOVE:
    case JOB_WAIVER_IN_GAME:
    case JOB_DRAW_OFFER:
        return true;
    case JOB_LOOK_UP:
    case JOB_WAIVER:
        return is_within_quarter;
    case JOB_SOLVE:
        return is_within_quarter && is_within_half;
    default:
        return is_within_half;
    }
}

// A review takes turns with analyses and solving in order of arrival, so that neither starves.
static bool overtakes(const PoolJob *job, const PoolJob *other) {
    return job->work.request.kind == JOB_REVIEW && other->work.request.kind >= JOB_ANALYSIS &&
           job->ticket < other->ticket;
}

// This and the next need the lock.
static PoolJob *choose_job(EnginePool *pool) {
    PoolJob *chosen = NULL;
    for (JobKind kind = JOB_MOVE; kind < JOB_KINDS; kind++) {
        PoolJob *first =
            is_within_quota(pool, kind) ? g_queue_peek_head(&pool->waiting[kind]) : NULL;
        if (first && (!chosen || overtakes(first, chosen))) {
            chosen = first;
        }
    }
    return chosen;
}

static void enqueue(EnginePool *pool, PoolJob *job) {
    job->ticket = pool->tickets++;
    g_queue_push_tail(&pool->waiting[job->work.request.kind], job);
    pthread_cond_signal(&pool->has_work);
}

// Waits for a job. NULL when the pool is stopping.
static PoolJob *take_job(EnginePool *pool) {
    pthread_mutex_lock(&pool->lock);
    PoolJob *job = NULL;
    while (!pool->is_stopping && !(job = choose_job(pool))) {
        pthread_cond_wait(&pool->has_work, &pool->lock);
    }
    if (job) {
        JobKind kind = job->work.request.kind;
        pool->running[kind]++;
        g_queue_push_tail(&pool->started, g_queue_pop_head(&pool->waiting[kind]));
    }
    pthread_mutex_unlock(&pool->lock);
    return job;
}

// A newer report replaces one that has not been delivered.
static void post_progress(EngineJob *work, json_t *report) {
    PoolJob *job = (PoolJob *)work;
    EnginePool *pool = job->pool;
    pthread_mutex_lock(&pool->lock);
    json_decref(job->report);
    job->report = report;
    pthread_mutex_unlock(&pool->lock);
    pool->settings.wake(pool->settings.context);
}

static void finish_or_requeue(EnginePool *pool, PoolJob *job, bool is_finished, json_t *result) {
    pthread_mutex_lock(&pool->lock);
    pool->running[job->work.request.kind]--;
    job->is_done = is_finished || job->work.stop.requested;
    if (job->is_done) {
        json_decref(job->report);
        job->report = result;
    } else {
        g_queue_remove(&pool->started, job);
        enqueue(pool, job);
    }
    pthread_mutex_unlock(&pool->lock);
    pool->settings.wake(pool->settings.context);
}

static void *run_jobs(void *pool) {
    thread_set_priority(ENGINE_PRIORITY);
    for (PoolJob *job = take_job(pool); job; job = take_job(pool)) {
        json_t *result = NULL;
        bool is_finished = engine_job_run(&job->work, &result);
        finish_or_requeue(pool, job, is_finished, result);
    }
    return NULL;
}

EnginePool *pool_start(const PoolSettings *settings, Error *error) {
    EnginePool *pool = g_new0(EnginePool, 1);
    pool->settings = *settings;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    for (; pool->thread_count < settings->threads; pool->thread_count++) {
        int failure = pthread_create(&pool->threads[pool->thread_count], NULL, run_jobs, pool);
        if (failure) {
            error_set(error, "cannot start %d engines: %s", settings->threads, g_strerror(failure));
            pool_halt(pool);
            pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_halt(EnginePool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    for (GList *link = pool->started.head; link; link = link->next) {
        ((PoolJob *)link->data)->work.stop.requested = true;
    }
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
}

void pool_free(EnginePool *pool) {
    for (JobKind kind = JOB_MOVE; kind < JOB_KINDS; kind++) {
        g_queue_clear_full(&pool->waiting[kind], job_free);
    }
    g_queue_clear_full(&pool->started, job_free);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

static bool admit(EnginePool *pool, PoolJob *job, Error *error) {
    static const guint MAX_WAITING[JOB_KINDS] = {
        [JOB_MOVE] = G_MAXUINT,
        [JOB_WAIVER_IN_GAME] = G_MAXUINT,
        [JOB_DRAW_OFFER] = G_MAXUINT,
        [JOB_LOOK_UP] = MAX_WAITING_JOBS,
        [JOB_WAIVER] = MAX_WAITING_JOBS,
        [JOB_MATE] = MAX_WAITING_JOBS,
        [JOB_SAFETY] = MAX_WAITING_JOBS,
        [JOB_DEFEND] = MAX_WAITING_JOBS,
        [JOB_ANALYSIS] = MAX_WAITING_JOBS,
        [JOB_SOLVE] = MAX_WAITING_SOLVES,
        [JOB_REVIEW] = MAX_WAITING_REVIEWS,
    };
    JobKind kind = job->work.request.kind;
    pthread_mutex_lock(&pool->lock);
    bool has_room = pool->waiting[kind].length < MAX_WAITING[kind];
    if (has_room) {
        enqueue(pool, job);
    }
    pthread_mutex_unlock(&pool->lock);
    return has_room || FAIL(error, "the engines are busy; try again soon");
}

PoolJob *pool_submit(EnginePool *pool, const JobRequest *request, JobCallback *callback,
                     void *owner, Error *error) {
    PoolJob *job = g_new0(PoolJob, 1);
    job->work.report_progress = post_progress;
    job->pool = pool;
    job->callback = callback;
    job->owner = owner;
    if (engine_job_init(&job->work, &pool->settings.resources, request, error) &&
        admit(pool, job, error)) {
        return job;
    }
    job_free(job);
    return NULL;
}

void pool_cancel(EnginePool *pool, PoolJob *job) {
    if (!job) {
        return;
    }
    job->callback = NULL;
    job->work.stop.requested = true;
    pthread_mutex_lock(&pool->lock);
    bool was_waiting = g_queue_remove(&pool->waiting[job->work.request.kind], job);
    pthread_mutex_unlock(&pool->lock);
    if (was_waiting) {
        job_free(job);
    }
}

static PoolJob *first_with_report(const GQueue *jobs) {
    for (const GList *link = jobs->head; link; link = link->next) {
        PoolJob *job = link->data;
        if (job->report || job->is_done) {
            return job;
        }
    }
    return NULL;
}

// The callback runs without the lock, as it may submit or cancel jobs.
static bool deliver_one(EnginePool *pool) {
    pthread_mutex_lock(&pool->lock);
    PoolJob *job = first_with_report(&pool->started);
    job = job ? job : first_with_report(&pool->waiting[JOB_REVIEW]);
    json_auto_t *report = job ? g_steal_pointer(&job->report) : NULL;
    bool is_final = job && job->is_done && g_queue_remove(&pool->started, job);
    pthread_mutex_unlock(&pool->lock);
    if (job && job->callback) {
        job->callback(job->owner, report, is_final, &job->work.failure);
    }
    if (is_final) {
        job_free(job);
    }
    return job != NULL;
}

void pool_deliver(EnginePool *pool) {
    while (deliver_one(pool)) {
    }
}
