#include "jobs/worker.h"

#include <pthread.h>

#include "base/threads.h"
#include "io/diagnostics.h"
#include "jobs/play_job.h"
#include "jobs/solve_job.h"

#define HEARTBEAT_PERIOD (200 * MILLISECOND)
#define IDLE_ANSWER_DELAY (20 * MILLISECOND)

typedef struct ClusterWorker {
    const WorkerSetup *setup;
    WorkerInfo info;
    JobSolver solver;
    bool is_idle; // its last job was a call
    Error last_warning;
} ClusterWorker;

// A job runs on a thread of its own, while the first one sends heartbeats.
typedef struct RunningJob {
    JobSolver *solver;
    Oracle oracle;
    const Message *job;
    Stop stop;
    GByteArray *reply;
    Error *error;
} RunningJob;

static void *work(void *context) {
    RunningJob *running = context;
    if (message_is(running->job, SOLVE_JOB)) {
        running->reply =
            solve_job_serve(running->solver, running->job, &running->stop, running->error);
    } else if (message_is(running->job, PLAY_JOB)) {
        running->reply = play_job_serve(running->solver->threads, running->oracle, running->job,
                                        &running->stop, running->error);
    } else {
        error_set(running->error, "the job is of no known kind");
    }
    return NULL;
}

static bool has_ended(pthread_t thread) {
    Microseconds moment = g_get_real_time() + HEARTBEAT_PERIOD;
    struct timespec deadline = {moment / SECOND, moment % SECOND * 1000};
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

// A job that is broken off has no reply, and is no error.
static bool run_job(ClusterWorker *worker, const ReceivedJob *received, const Message *job,
                    GByteArray **reply, Error *error) {
    RunningJob running = {&worker->solver, worker->setup->oracle, job, .error = error};
    stop_reset(&running.stop);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, &running) != 0) {
        return FAIL(error, "cannot start a thread");
    }
    while (!has_ended(thread)) {
        if (!running.stop.requested) {
            running.stop.requested =
                stop_is_due(worker->setup->stop) || !received->heartbeat(received->handle);
        }
    }
    *reply = running.reply;
    return running.reply || running.stop.requested;
}

// A coordinator sends several calls a second, so the same warning is not repeated.
static void warn_refused(ClusterWorker *worker, const Error *cause) {
    if (strcmp(cause->message, worker->last_warning.message) != 0) {
        print_warning("refused a job: %s", cause->message);
        worker->last_warning = *cause;
    }
}

// An idle worker delays its answer, or it would take every call before a new worker could.
static GByteArray *answer_call(ClusterWorker *worker, const Message *call) {
    Error error;
    if (!message_check_build(call, &error)) {
        warn_refused(worker, &error);
    }
    if (worker->is_idle) {
        g_usleep(IDLE_ANSWER_DELAY);
    }
    worker->is_idle = true;
    return call_reply_write(&worker->info);
}

static GByteArray *serve(void *context, const ReceivedJob *received) {
    ClusterWorker *worker = context;
    Error error;
    g_auto(Message) job = {0};
    bool is_read = message_read(received->bytes, received->size, &job, &error);
    if (is_read && message_is(&job, CALL_JOB)) {
        return answer_call(worker, &job);
    }
    worker->is_idle = false;
    GByteArray *reply;
    if (is_read && message_check_build(&job, &error) &&
        run_job(worker, received, &job, &reply, &error)) {
        return reply;
    }
    warn_refused(worker, &error);
    return message_new_refusal(&error);
}

// Returns true at the stop.
static bool serve_while_connected(ClusterWorker *worker, Backoff *backoff, Error *error) {
    g_autofree char *own_queue = worker_info_queue(&worker->info);
    JobHandler handler = {{own_queue, COMMON_QUEUE}, serve, worker};
    GearmanWorker *connection = GEARMAN->worker_open(backoff->address, handler, error);
    if (!connection) {
        return false;
    }
    if (!backoff->was_reached) {
        fprintf(stderr, "Worker %s serves %s.\n", worker->info.name, backoff->address->text);
    }
    backoff_note_success(backoff);
    bool is_connected = true;
    while (is_connected && !stop_is_due(worker->setup->stop)) {
        is_connected = GEARMAN->worker_poll(connection, error);
    }
    GEARMAN->worker_close(connection);
    return is_connected;
}

bool worker_serve(const WorkerSetup *setup, Error *error) {
    int threads = threads_that_fit(setup->threads);
    ClusterWorker worker = {
        setup, worker_info_new(threads), {setup->oracle.tablebase, threads, setup->hash_mb}};
    Backoff backoff = {&setup->address};
    bool may_retry = true;
    while (may_retry && !stop_is_due(setup->stop)) {
        may_retry = !backoff_allows_try(&backoff) ||
                    serve_while_connected(&worker, &backoff, error) ||
                    backoff_note_failure(&backoff, error);
    }
    job_solver_clear(&worker.solver);
    if (may_retry) {
        fprintf(stderr,
                "Worker %s has stopped. Its results are with the coordinator, and the same command "
                "joins again.\n",
                worker.info.name);
    }
    return may_retry;
}
