#include "jobs/worker.h"

#include <pthread.h>

#include "base/threads.h"
#include "io/diagnostics.h"
#include "jobs/call_job.h"
#include "jobs/duties.h"
#include "jobs/link.h"
#include "jobs/outage.h"

#define PULSE_PERIOD (200 * MILLISECOND)
#define COURTESY (20 * MILLISECOND)

typedef struct Worker {
    const WorkerSetup *setup;
    Badge badge;
    Runner runner;
    bool is_idle; // its last job was a roll call
    Error last_complaint;
} Worker;

// A job runs on a thread of its own, while the first one sends signs of life.
typedef struct Shift {
    Runner *runner;
    const Message *job;
    Stop stop;
    GByteArray *reply;
    Error *error;
} Shift;

static void *work(void *context) {
    Shift *shift = context;
    shift->reply = duties_do(shift->runner, shift->job, &shift->stop, shift->error);
    return NULL;
}

static bool has_ended(pthread_t thread) {
    Microseconds moment = g_get_real_time() + PULSE_PERIOD;
    struct timespec deadline = {moment / SECOND, moment % SECOND * 1000};
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

// A job that is broken off has no reply, and is no error.
static bool run_shift(Worker *worker, const Delivery *delivery, const Message *job,
                      GByteArray **reply, Error *error) {
    Shift shift = {&worker->runner, job, .error = error};
    stop_reset(&shift.stop);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, &shift) != 0) {
        return FAIL(error, "cannot start a thread");
    }
    while (!has_ended(thread)) {
        if (!shift.stop.requested) {
            shift.stop.requested =
                stop_is_due(worker->setup->stop) || !delivery->pulse(delivery->handle);
        }
    }
    *reply = shift.reply;
    return shift.reply || shift.stop.requested;
}

// A coordinator calls the roll several times a second, so a complaint is not repeated.
static void complain(Worker *worker, const Error *cause) {
    if (strcmp(cause->message, worker->last_complaint.message) != 0) {
        print_warning("refused a job: %s", cause->message);
        worker->last_complaint = *cause;
    }
}

// An idle worker is quick to answer, and must leave some calls to newcomers.
static GByteArray *answer_call(Worker *worker, const Message *call) {
    Error error;
    if (!message_check_maker(call, &error)) {
        complain(worker, &error);
    }
    if (worker->is_idle) {
        g_usleep(COURTESY);
    }
    worker->is_idle = true;
    return call_reply_write(&worker->badge);
}

static GByteArray *serve(void *context, const Delivery *delivery) {
    Worker *worker = context;
    Error error;
    g_auto(Message) job = {0};
    bool is_read = message_read(delivery->bytes, delivery->size, &job, &error);
    if (is_read && message_is(&job, CALL_JOB)) {
        return answer_call(worker, &job);
    }
    worker->is_idle = false;
    GByteArray *reply;
    if (is_read && message_check_maker(&job, &error) &&
        run_shift(worker, delivery, &job, &reply, &error)) {
        return reply;
    }
    complain(worker, &error);
    return message_new_refusal(&error);
}

// Returns true at the stop.
static bool serve_while_connected(Worker *worker, Outage *outage, Error *error) {
    g_autofree char *own_queue = badge_queue(&worker->badge);
    Servant servant = {{own_queue, COMMON_QUEUE}, serve, worker};
    Receiver *receiver = LINK->receiver_open(outage->address, servant, error);
    if (!receiver) {
        return false;
    }
    if (!outage->was_reached) {
        fprintf(stderr, "Worker %s serves %s.\n", worker->badge.name, outage->address->text);
    }
    outage_end(outage);
    bool is_connected = true;
    while (is_connected && !stop_is_due(worker->setup->stop)) {
        is_connected = LINK->receiver_poll(receiver, error);
    }
    LINK->receiver_close(receiver);
    return is_connected;
}

bool worker_serve(const WorkerSetup *setup, Error *error) {
    int threads = threads_that_fit(setup->threads);
    Worker worker = {setup, badge_new(threads), {setup->tablebase, threads, setup->hash_mb}};
    Outage outage = {&setup->address};
    bool has_hope = true;
    while (has_hope && !stop_is_due(setup->stop)) {
        has_hope = !outage_allows_try(&outage) || serve_while_connected(&worker, &outage, error) ||
                   outage_bear(&outage, error);
    }
    runner_forget(&worker.runner);
    if (has_hope) {
        fprintf(stderr,
                "Worker %s has stopped. Its results are with the coordinator, and the same command "
                "joins again.\n",
                worker.badge.name);
    }
    return has_hope;
}
