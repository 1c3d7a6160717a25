// A job that has begun has a thread of its own, but runs only while it has a slot. Without one it
// sleeps where its search asks whether to stop (a Pacer), so no search needs to save its state.
//
// The network loop does all the scheduling, and is alone in freeing jobs. It shares only atomic
// fields with the threads, so it never waits for a lock that a thread of low priority holds.
#include "server/engines/pool.h"

#include <pthread.h>
#include <semaphore.h>

#include "base/posix/clock.h"
#include "server/engines/priority.h"

#define ENGINES_BUSY "the engines are busy; try again soon"

typedef struct EngineThread {
    EnginePool *pool;
    pthread_t id;
    clockid_t processor_clock;
    sem_t has_news;
    _Atomic(PoolJob *) job; // or NULL
} EngineThread;

struct PoolJob {
    EngineJob work; // first, so that its progress and its pauses lead back here
    EnginePool *pool;
    EngineThread *thread; // NULL until it begins
    atomic_bool may_run;
    atomic_bool is_paused;
    _Atomic(json_t *) progress; // not yet delivered
    json_t *result;             // set before `is_done`
    atomic_bool is_done;
    // The rest is the loop's.
    SharedJob share;
    JobCallback *callback;
    void *owner;
    Microseconds processor_time; // of its thread, when it was last charged
};

struct EnginePool {
    PoolSettings settings;
    FairShare *share;
    GPtrArray *waiting;
    GPtrArray *begun;
    GPtrArray *threads;
    GQueue idle_threads;
    Microseconds charged; // when the jobs last were
    Microseconds moves_crowd_until;
    atomic_bool is_stopping;
};

static void wake_loop(const EnginePool *pool) {
    pool->settings.wake(pool->settings.context);
}

// The engines' side.

// A newer report replaces one that has not been delivered.
static void post_progress(EngineJob *work, json_t *report) {
    PoolJob *job = (PoolJob *)work;
    json_decref(atomic_exchange(&job->progress, report));
    wake_loop(job->pool);
}

static bool may_go_on(const PoolJob *job) {
    return job->may_run || job->work.stop.requested;
}

static void await_slot(Pacer *pacer) {
    PoolJob *job = (PoolJob *)pacer;
    if (may_go_on(job)) {
        return;
    }
    Microseconds start = clock_now();
    job->is_paused = true;
    wake_loop(job->pool);
    while (!may_go_on(job)) {
        sem_wait(&job->thread->has_news);
    }
    job->is_paused = false;
    engine_job_make_up_for(&job->work, clock_now() - start);
}

static void *run_jobs(void *context) {
    EngineThread *thread = context;
    thread_set_priority(ENGINE_PRIORITY);
    while (!thread->pool->is_stopping) {
        PoolJob *job = atomic_exchange(&thread->job, NULL);
        if (job) {
            job->result = engine_job_run(&job->work);
            job->is_done = true;
            wake_loop(thread->pool);
        } else {
            sem_wait(&thread->has_news);
        }
    }
    return NULL;
}

// The loop's side.

static void thread_free(void *context) {
    EngineThread *thread = context;
    sem_destroy(&thread->has_news);
    g_free(thread);
}

static EngineThread *take_thread(EnginePool *pool, Error *error) {
    if (pool->idle_threads.length > 0) {
        return g_queue_pop_head(&pool->idle_threads);
    }
    EngineThread *thread = g_new0(EngineThread, 1);
    thread->pool = pool;
    sem_init(&thread->has_news, 0, 0);
    int failure = pthread_create(&thread->id, NULL, run_jobs, thread);
    if (failure) {
        error_set(error, "cannot start an engine: %s", g_strerror(failure));
        thread_free(thread);
        return NULL;
    }
    pthread_getcpuclockid(thread->id, &thread->processor_clock);
    g_ptr_array_add(pool->threads, thread);
    return thread;
}

static void job_free(PoolJob *job) {
    engine_job_clear(&job->work);
    json_decref(job->progress);
    json_decref(job->result);
    g_free(job);
}

static void remove_job(PoolJob *job) {
    share_remove(job->pool->share, &job->share);
    job_free(job);
}

EnginePool *pool_new(const PoolSettings *settings) {
    EnginePool *pool = g_new(EnginePool, 1);
    *pool = (EnginePool){*settings, share_new(settings->slots), g_ptr_array_new(),
                         g_ptr_array_new(), g_ptr_array_new_with_free_func(thread_free)};
    return pool;
}

void pool_halt(EnginePool *pool) {
    pool->is_stopping = true;
    for (guint i = 0; i < pool->begun->len; i++) {
        ((PoolJob *)pool->begun->pdata[i])->work.stop.requested = true;
    }
    for (guint i = 0; i < pool->threads->len; i++) {
        EngineThread *thread = pool->threads->pdata[i];
        sem_post(&thread->has_news);
        pthread_join(thread->id, NULL);
    }
}

void pool_free(EnginePool *pool) {
    g_ptr_array_extend_and_steal(pool->waiting, pool->begun);
    for (guint i = 0; i < pool->waiting->len; i++) {
        remove_job(pool->waiting->pdata[i]);
    }
    g_ptr_array_unref(pool->waiting);
    g_ptr_array_unref(pool->threads);
    g_queue_clear(&pool->idle_threads);
    share_free(pool->share);
    g_free(pool);
}

static JobLane lane_of(JobKind kind) {
    if (job_is_in_game(kind)) {
        return LANE_GAME;
    }
    return kind == JOB_LOOK_UP || kind == JOB_WAIVER ? LANE_LOOK_UP : LANE_SEARCH;
}

PoolJob *pool_submit(EnginePool *pool, const JobRequest *request, JobCallback *callback,
                     void *owner, Error *error) {
    PoolJob *job = g_new(PoolJob, 1);
    *job = (PoolJob){.work = {.pacer = {await_slot}, .report_progress = post_progress},
                     .pool = pool,
                     .share = {lane_of(request->kind), request->is_on_clock},
                     .callback = callback,
                     .owner = owner};
    if (!engine_job_init(&job->work, &pool->settings.resources, request, error) ||
        !(share_add(pool->share, &job->share, request->share) || FAIL(error, ENGINES_BUSY))) {
        job_free(job);
        return NULL;
    }
    g_ptr_array_add(pool->waiting, job);
    wake_loop(pool);
    return job;
}

void pool_cancel(EnginePool *pool, PoolJob *job) {
    if (job && !job->share.has_begun) {
        g_ptr_array_remove(pool->waiting, job);
        remove_job(job);
    } else if (job) {
        job->share.is_cancelled = true;
        job->work.stop.requested = true;
        if (job->thread) {
            sem_post(&job->thread->has_news);
        }
    }
}

Microseconds pool_time_worked(const PoolJob *job) {
    return job->share.worked;
}

int pool_job_count(const EnginePool *pool) {
    return (int)(pool->waiting->len + pool->begun->len);
}

// A job pays for its slot even while it waits for the disk, as nobody else can use it then.
static void charge_jobs(EnginePool *pool) {
    Microseconds now = clock_now();
    for (guint i = 0; i < pool->begun->len; i++) {
        PoolJob *job = pool->begun->pdata[i];
        if (job->thread && (job->share.is_running || job->share.is_cancelled)) {
            Microseconds worked = clock_read(job->thread->processor_clock) - job->processor_time;
            job->processor_time += worked;
            share_charge(pool->share, &job->share, job->may_run ? now - pool->charged : worked,
                         worked);
        }
        job->share.is_running = job->may_run || !job->is_paused;
    }
    pool->charged = now;
}

// Returns whether the job is over. A callback may submit and cancel jobs.
static bool deliver(PoolJob *job) {
    bool is_done = job->is_done;
    json_auto_t *progress = atomic_exchange(&job->progress, NULL);
    if (!job->share.is_cancelled && (is_done || progress)) {
        job->callback(job->owner, is_done ? job->result : progress, is_done, &job->work.failure);
    }
    return is_done;
}

// Jobs that must share the processors search fewer nodes, so a smaller table serves them, and the
// server's memory stays small. A search under a limit of nodes must be repeatable, and keeps all.
static int hash_mb_for(EnginePool *pool, JobKind kind) {
    enum { CROWDED_DIVISOR = 4, CROWDED_MOVE_DIVISOR = 8, CROWD_LASTS = 2 * SECOND };
    const JobResources *resources = &pool->settings.resources;
    int slots = pool->settings.slots;
    int places = kind == JOB_SOLVE || kind == JOB_REVIEW ? (slots + 3) / 4 : slots;
    for (guint i = 0; i < pool->begun->len; i++) {
        const PoolJob *job = pool->begun->pdata[i];
        places -= job->work.request.kind == kind && !job->share.is_cancelled;
    }
    // Moves come in waves, and the first of a wave would otherwise find itself alone.
    if (places <= 0 && kind == JOB_MOVE) {
        pool->moves_crowd_until = clock_now() + CROWD_LASTS;
    }
    int divisor = kind == JOB_MOVE && clock_now() < pool->moves_crowd_until ? CROWDED_MOVE_DIVISOR
                  : places <= 0                                             ? CROWDED_DIVISOR
                                                                            : 1;
    return resources->nodes ? resources->hash_mb : max_int(resources->hash_mb / divisor, 1);
}

static void begin(EnginePool *pool, PoolJob *job) {
    job->work.hash_mb = hash_mb_for(pool, job->work.request.kind);
    g_ptr_array_add(pool->begun, job);
    job->thread = take_thread(pool, &job->work.failure);
    if (job->thread) {
        job->processor_time = clock_read(job->thread->processor_clock);
        job->may_run = job->share.is_running = true;
        job->thread->job = job;
        sem_post(&job->thread->has_news);
    } else {
        job->is_done = true;
    }
}

static void hand_out_slots(EnginePool *pool) {
    for (guint i = 0; i < pool->begun->len; i++) {
        PoolJob *job = pool->begun->pdata[i];
        if (!atomic_exchange(&job->may_run, job->share.has_slot) && job->share.has_slot) {
            job->share.is_running = true;
            sem_post(&job->thread->has_news);
        }
    }
    for (guint i = pool->waiting->len; i-- > 0;) {
        if (((PoolJob *)pool->waiting->pdata[i])->share.has_slot) {
            begin(pool, g_ptr_array_remove_index(pool->waiting, i));
        }
    }
}

void pool_advance(EnginePool *pool, bool spares_slot) {
    charge_jobs(pool);
    for (guint i = 0; i < pool->begun->len;) {
        PoolJob *job = pool->begun->pdata[i];
        if (!deliver(job)) {
            i++;
            continue;
        }
        if (job->thread) {
            g_queue_push_head(&pool->idle_threads, job->thread);
        }
        remove_job(g_ptr_array_remove_index(pool->begun, i));
    }
    share_choose(pool->share, spares_slot);
    hand_out_slots(pool);
    SharedJob *evicted = share_job_to_evict(pool->share);
    if (evicted) {
        PoolJob *job = (PoolJob *)((char *)evicted - offsetof(PoolJob, share));
        job->callback(job->owner, NULL, true, &(Error){ENGINES_BUSY});
        pool_cancel(pool, job);
    }
}
