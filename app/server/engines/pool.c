#include "server/engines/pool.h"

#include <glib.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/engine.h"
#include "io/diagnostics.h"
#include "io/position_json.h"
#include "server/engines/archive.h"
#include "server/engines/inquiry.h"

#define PROGRESS_INTERVAL (100 * MILLISECOND)

enum { SOLVER_HASH_FACTOR = 8 };

struct Job {
    Pool *pool;
    Order order; // with `news` NULL once cancelled
    History history;
    Microseconds ordered;
    Microseconds last_progress;
    Stop stop;
    Error failure;
    json_t *report; // not yet delivered; this and the next are guarded by the pool's lock
    bool is_done;
};

struct Pool {
    PoolSettings settings;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    GQueue waiting[JOB_KINDS];
    GQueue started;
    int running[JOB_KINDS];
    bool is_stopping;
    int thread_count;
    pthread_t threads[MAX_THREADS];
};

static void job_free(void *context) {
    Job *job = context;
    history_free(&job->history);
    json_decref(job->report);
    g_free(job);
}

static json_t *describe(Job *job, const SearchReport *report) {
    json_t *described = report_json(&job->history.position, report);
    for (int i = 0; i < report->line_count; i++) {
        const SearchLine *line = &report->lines[i];
        json_object_set_new(
            json_array_get(json_object_get(described, "lines"), (size_t)i), "san",
            san_line_json(job->history.position, line->moves, line->length, &job->failure));
    }
    return described;
}

static void post(Job *job, json_t *report, bool is_final) {
    Pool *pool = job->pool;
    pthread_mutex_lock(&pool->lock);
    json_decref(job->report);
    job->report = report;
    job->is_done = is_final;
    pool->running[job->order.kind] -= is_final;
    pthread_mutex_unlock(&pool->lock);
    pool->settings.wake(pool->settings.context);
}

static void post_progress(void *context, const SearchReport *report) {
    Job *job = context;
    if (clock_now() - job->last_progress >= PROGRESS_INTERVAL) {
        job->last_progress = clock_now();
        post(job, describe(job, report), false);
    }
}

static void limit_time(Job *job) {
    Microseconds now = clock_now();
    timing_limit_to(&job->stop, now, job->order.time);
    PlayerClock clock = job->order.clock;
    if (clock.remaining > 0) {
        clock.remaining -= now - job->ordered;
        timing_share_clock(&job->stop, now, &clock, job->history.position.rules);
    }
}

// What one player's search learnt must not change another's, so each begins afresh.
static json_t *search(Job *job, ProofSet known) {
    const PoolSettings *settings = &job->pool->settings;
    const Order *order = &job->order;
    job->last_progress = clock_now() - PROGRESS_INTERVAL / 2;
    EngineTask task = {
        .request = {.history = &job->history,
                    .lines = order->lines,
                    .nodes = settings->nodes,
                    .seed = order->seed,
                    .stop = &job->stop,
                    .progress = order->kind == JOB_ANALYSIS ? post_progress : NULL,
                    .context = job},
        .oracle = oracle_of(settings->tablebase, known),
        .hash_mb = settings->hash_mb,
        .level = order->level,
        .saves_time = order->kind == JOB_MOVE,
        .varies_opening = order->kind == JOB_MOVE,
        .opening_seed = order->seed,
    };
    Engine *engine = engine_new(&job->failure);
    const SearchReport *report = engine ? engine_search(engine, &task, &job->failure) : NULL;
    if (report && report->warning.message[0]) {
        print_warning("%s", report->warning.message);
    }
    json_t *described = report ? describe(job, report) : NULL;
    engine_free(engine);
    return described;
}

// Only the built-in proofs are lent, for the same reason.
static void run_engine(Job *job) {
    bool uses_proofs =
        job->order.level == MAX_LEVEL && capabilities_of(job->history.position.rules)->has_solver;
    Loan loan = {0};
    bool is_ready =
        !uses_proofs || archive_lend_small(job->pool->settings.archive, &loan, &job->failure);
    post(job, is_ready ? search(job, loan_known(&loan)) : NULL, true);
    loan_give_back(&loan);
}

static void run_mate_finder(Job *job) {
    const Position *position = &job->history.position;
    MateRequest request = {.position = position,
                           .wants_shortest = true,
                           .nodes = job->pool->settings.nodes,
                           .stop = &job->stop};
    MateAnswer answer;
    json_t *san =
        mate_find(&request, &answer, &job->failure)
            ? san_line_json(*position, answer.line.moves, answer.line.length, &job->failure)
            : NULL;
    json_t *report = san ? mate_json(&answer) : NULL;
    if (report) {
        json_object_set_new(report, "san", san);
    }
    post(job, report, true);
}

static void post_standings(void *job, json_t *report) {
    post(job, report, false);
}

static void run_inquiry(Job *job) {
    const PoolSettings *settings = &job->pool->settings;
    Inquiry inquiry = {.history = &job->history,
                       .archive = settings->archive,
                       .tablebase = settings->tablebase,
                       .hash_mb = SOLVER_HASH_FACTOR * settings->hash_mb,
                       .nodes = settings->nodes,
                       .stop = &job->stop,
                       .progress = post_standings,
                       .context = job};
    bool solves = job->order.kind == JOB_SOLVE;
    post(job, (solves ? inquiry_solve : inquiry_look_up)(&inquiry, &job->failure), true);
}

static void run(Job *job) {
    static void (*const RUNNERS[JOB_KINDS])(Job * job) = {
        [JOB_MOVE] = run_engine,      [JOB_DRAW_OFFER] = run_engine, [JOB_LOOK_UP] = run_inquiry,
        [JOB_MATE] = run_mate_finder, [JOB_ANALYSIS] = run_engine,   [JOB_SOLVE] = run_inquiry,
    };
    if (job->pool->settings.nodes == 0) {
        limit_time(job);
    }
    RUNNERS[job->order.kind](job);
}

// Searches for study share half of the threads. Solving gets a quarter at most, as do look-ups.
static bool may_start(const Pool *pool, JobKind kind) {
    const int *running = pool->running;
    int threads = pool->settings.threads;
    bool is_within_half =
        running[JOB_MATE] + running[JOB_ANALYSIS] + running[JOB_SOLVE] < (threads + 1) / 2;
    bool is_within_quarter = running[kind] < (threads + 3) / 4;
    switch (kind) {
    case JOB_MOVE:
    case JOB_DRAW_OFFER:
        return true;
    case JOB_LOOK_UP:
        return is_within_quarter;
    case JOB_SOLVE:
        return is_within_quarter && is_within_half;
    default:
        return is_within_half;
    }
}

// NULL when the pool is stopping.
static Job *take_job(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    Job *job = NULL;
    while (!pool->is_stopping && !job) {
        for (JobKind kind = JOB_MOVE; kind < JOB_KINDS && !job; kind++) {
            job = may_start(pool, kind) ? g_queue_pop_head(&pool->waiting[kind]) : NULL;
        }
        if (job) {
            pool->running[job->order.kind]++;
            g_queue_push_tail(&pool->started, job);
        } else {
            pthread_cond_wait(&pool->has_work, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *work(void *context) {
    // On Linux a priority is the thread's own. The network loop keeps the higher one.
    enum { LOWEST_PRIORITY = 19 };
    setpriority(PRIO_PROCESS, (id_t)gettid(), LOWEST_PRIORITY);
    for (Job *job = take_job(context); job; job = take_job(context)) {
        run(job);
    }
    return NULL;
}

Pool *pool_start(const PoolSettings *settings, Error *error) {
    Pool *pool = g_new0(Pool, 1);
    pool->settings = *settings;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    for (; pool->thread_count < settings->threads; pool->thread_count++) {
        int failure = pthread_create(&pool->threads[pool->thread_count], NULL, work, pool);
        if (failure) {
            error_set(error, "cannot start %d engines: %s", settings->threads, g_strerror(failure));
            pool_halt(pool);
            pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_halt(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    for (GList *link = pool->started.head; link; link = link->next) {
        ((Job *)link->data)->stop.requested = true;
    }
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
}

void pool_free(Pool *pool) {
    for (JobKind kind = JOB_MOVE; kind < JOB_KINDS; kind++) {
        g_queue_clear_full(&pool->waiting[kind], job_free);
    }
    g_queue_clear_full(&pool->started, job_free);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

static bool enqueue(Pool *pool, Job *job, Error *error) {
    pthread_mutex_lock(&pool->lock);
    JobKind kind = job->order.kind;
    GQueue *queue = &pool->waiting[kind];
    bool has_room = kind == JOB_MOVE || kind == JOB_DRAW_OFFER ||
                    queue->length < (kind == JOB_SOLVE ? MAX_WAITING_SOLVES : MAX_WAITING_JOBS);
    if (has_room) {
        g_queue_push_tail(queue, job);
        pthread_cond_signal(&pool->has_work);
    }
    pthread_mutex_unlock(&pool->lock);
    return has_room || FAIL(error, "the engines are busy; try again soon");
}

Job *pool_order(Pool *pool, const Order *order, Error *error) {
    Job *job = g_new0(Job, 1);
    job->pool = pool;
    job->order = *order;
    job->ordered = clock_now();
    stop_reset(&job->stop);
    if (history_copy(&job->history, order->history, error) && enqueue(pool, job, error)) {
        return job;
    }
    job_free(job);
    return NULL;
}

void pool_cancel(Pool *pool, Job *job) {
    if (!job) {
        return;
    }
    job->order.news = NULL;
    job->stop.requested = true;
    pthread_mutex_lock(&pool->lock);
    bool was_waiting = g_queue_remove(&pool->waiting[job->order.kind], job);
    pthread_mutex_unlock(&pool->lock);
    if (was_waiting) {
        job_free(job);
    }
}

typedef struct News {
    Job *job;
    json_t *report;
    bool is_final;
} News;

static News take_news(Pool *pool) {
    News news = {NULL};
    pthread_mutex_lock(&pool->lock);
    for (GList *link = pool->started.head; link && !news.job; link = link->next) {
        Job *job = link->data;
        if (job->report || job->is_done) {
            news = (News){job, g_steal_pointer(&job->report), job->is_done};
        }
    }
    if (news.is_final) {
        g_queue_remove(&pool->started, news.job);
    }
    pthread_mutex_unlock(&pool->lock);
    return news;
}

void pool_deliver(Pool *pool) {
    for (News news = take_news(pool); news.job; news = take_news(pool)) {
        const Order *order = &news.job->order;
        if (order->news) {
            order->news(order->owner, news.report, news.is_final, &news.job->failure);
        }
        json_decref(news.report);
        if (news.is_final) {
            job_free(news.job);
        }
    }
}
