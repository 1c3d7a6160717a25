// The coordinator's event loop, on one thread. Gearman does not say which workers are connected, so
// they are discovered by calls to the common queue (see message.h). Each then has at most one job,
// in a queue of its own. A job goes back to its JobSource, and so to another worker, when its
// heartbeats stop, its reply is refused, or the connection breaks.
#include "jobs/coordinator.h"

#include <stdio.h>

#include "base/numbers.h"
#include "io/diagnostics.h"
#include "jobs/gearman.h"
#include "losing/tablebase/file.h"

#define NOTICE_DELAY (2 * SECOND)
#define CALL_PERIOD (200 * MILLISECOND)

// A job's id combines a serial number with its worker's number. It is never used again, so a late
// reply to a cancelled job is ignored. All calls have the id 0.
enum { CALL_ID = 0 };

typedef enum RemoteWorkerState {
    WORKER_ABSENT,
    WORKER_IDLE,
    WORKER_BUSY,
    WORKER_REFUSED
} RemoteWorkerState;

typedef struct RemoteWorker {
    WorkerInfo info;
    RemoteWorkerState state;
    uint64_t job_id; // this and the next count only while it is busy
    Microseconds last_heartbeat;
} RemoteWorker;

// The workers that have been heard of, and when to call for more. A worker's number is its index.
typedef struct WorkerList {
    int count;
    RemoteWorker items[MAX_WORKERS];
    int open_calls;
    Microseconds next_call;
    Microseconds call_timeout;
} WorkerList;

struct Coordinator {
    GearmanAddress address;
    Backoff backoff;
    GearmanClient *client; // NULL while there is no connection
    const JobSource *source;
    WorkerList workers;
    uint64_t sent_jobs;
    uint64_t done_jobs;
    Microseconds next_notice; // when to say that there are no workers
    bool has_failed;          // by a fault of its own, while it checked a reply
    Error failure;
};

bool coordinator_open(const char *address, Coordinator **coordinator, Error *error) {
    GearmanAddress read;
    *coordinator = NULL;
    if (address && gearman_address_read(address, &read, error)) {
        *coordinator = g_new0(Coordinator, 1);
        (*coordinator)->address = read;
        (*coordinator)->backoff.address = &(*coordinator)->address;
    }
    return *coordinator || !address;
}

void coordinator_close(Coordinator *coordinator) {
    if (coordinator && coordinator->client) {
        GEARMAN->client_close(coordinator->client);
    }
    g_free(coordinator);
}

uint64_t coordinator_jobs(const Coordinator *coordinator) {
    return coordinator->done_jobs;
}

void coordinator_add_json(const Coordinator *coordinator, json_t *answer) {
    if (coordinator) {
        json_object_set_new(answer, "remote_jobs",
                            json_integer((json_int_t)coordinator->done_jobs));
    }
}

// Discovery.

// Stands for all workers whose answers cannot be read.
static const WorkerInfo NAMELESS = {"(unknown)"};

// Returns how many calls to send now. An unanswered call may be stuck with a frozen worker, but
// more likely there is no worker yet, so it is repeated ever more rarely. Refused workers answer
// calls too, so each gets an extra one.
static int take_due_calls(WorkerList *workers) {
    Microseconds now = clock_now();
    if (now < workers->next_call) {
        return 0;
    }
    workers->call_timeout = workers->open_calls ? 2 * workers->call_timeout : LONGEST_SILENCE;
    workers->next_call = now + workers->call_timeout;
    workers->open_calls = 1;
    for (int i = 0; i < workers->count; i++) {
        workers->open_calls += workers->items[i].state == WORKER_REFUSED;
    }
    return workers->open_calls;
}

static void refuse(RemoteWorker *worker, const Error *cause) {
    print_warning("refused worker %s: %s", worker->info.name, cause->message);
    worker->state = WORKER_REFUSED;
}

// The worker's own entry, or else a free one. NULL if the list is full.
static RemoteWorker *entry_for(WorkerList *workers, const WorkerInfo *info) {
    RemoteWorker *vacant = NULL;
    for (RemoteWorker *worker = workers->items; worker < workers->items + workers->count;
         worker++) {
        if (strcmp(worker->info.name, info->name) == 0) {
            return worker;
        }
        vacant = !vacant && worker->state == WORKER_ABSENT ? worker : vacant;
    }
    return vacant || workers->count == MAX_WORKERS ? vacant : &workers->items[workers->count++];
}

// Returns whether the worker is new.
static bool add_worker(WorkerList *workers, const void *bytes, size_t size) {
    g_auto(Message) reply = {0};
    WorkerInfo info;
    Error error;
    bool is_named =
        message_read(bytes, size, &reply, &error) && call_reply_read(&reply, &info, &error);
    RemoteWorker *worker = entry_for(workers, is_named ? &info : &NAMELESS);
    if (!worker || worker->state != WORKER_ABSENT) {
        return false;
    }
    *worker = (RemoteWorker){is_named ? info : NAMELESS, WORKER_IDLE};
    if (is_named && message_check_reply(&reply, CALL_JOB, &error)) {
        fprintf(stderr, "Worker %s has joined.\n", info.name);
    } else {
        refuse(worker, &error);
    }
    return true;
}

// `reply` is NULL if the call failed. After a new worker the next call goes out at once, as there
// may be more.
static void on_call_reply(WorkerList *workers, const void *reply, size_t size) {
    bool is_new = reply && add_worker(workers, reply, size);
    workers->open_calls = max_int(workers->open_calls - 1, 0);
    if (is_new || workers->open_calls == 0) {
        workers->next_call =
            min_int64(workers->next_call, clock_now() + (is_new ? 0 : CALL_PERIOD));
    }
}

// Jobs.

static RemoteWorker *worker_with_job(Coordinator *coordinator, uint64_t job_id) {
    RemoteWorker *worker = &coordinator->workers.items[job_id % MAX_WORKERS];
    return worker->state == WORKER_BUSY && worker->job_id == job_id ? worker : NULL;
}

static int number_of(const Coordinator *coordinator, const RemoteWorker *worker) {
    return (int)(worker - coordinator->workers.items);
}

static void cancel_job(Coordinator *coordinator, RemoteWorker *worker, RemoteWorkerState state) {
    coordinator->source->cancel(coordinator->source->context, number_of(coordinator, worker));
    worker->state = state;
}

static void drop_worker(Coordinator *coordinator, RemoteWorker *worker) {
    fprintf(stderr, "Worker %s has gone, and its job goes to another.\n", worker->info.name);
    cancel_job(coordinator, worker, WORKER_ABSENT);
}

// A check can also fail for lack of memory, or on a table that cannot be read, which the error then
// names. Such an error quotes no text from the worker, so a worker cannot disguise a false reply as
// one.
static bool is_own_fault(const Error *error) {
    Error lack;
    (void)FAIL_MEMORY(&lack);
    return g_str_has_suffix(error->message, lack.message) ||
           strstr(error->message, DTZ_SUFFIX ": ") || strstr(error->message, DTW_SUFFIX ": ");
}

static void take_reply(Coordinator *coordinator, RemoteWorker *worker, const void *bytes,
                       size_t size) {
    const JobSource *source = coordinator->source;
    g_auto(Message) reply = {0};
    Error error;
    bool is_read = message_read(bytes, size, &reply, &error) &&
                   message_check_reply(&reply, source->kind, &error);
    if (is_read &&
        source->accept(source->context, number_of(coordinator, worker), &reply, &error)) {
        worker->state = WORKER_IDLE;
        coordinator->done_jobs++;
    } else if (is_read && is_own_fault(&error)) {
        cancel_job(coordinator, worker, WORKER_IDLE);
        coordinator->has_failed = true;
        coordinator->failure = error;
    } else {
        cancel_job(coordinator, worker, WORKER_REFUSED);
        refuse(worker, &error);
    }
}

static void on_end(void *context, uint64_t job_id, const void *reply, size_t size) {
    Coordinator *coordinator = context;
    RemoteWorker *worker = worker_with_job(coordinator, job_id);
    if (job_id == CALL_ID) {
        on_call_reply(&coordinator->workers, reply, size);
    } else if (worker && reply) {
        take_reply(coordinator, worker, reply, size);
    } else if (worker) {
        drop_worker(coordinator, worker);
    }
}

static void on_heartbeat(void *coordinator, uint64_t job_id) {
    RemoteWorker *worker = worker_with_job(coordinator, job_id);
    if (worker) {
        worker->last_heartbeat = clock_now();
    }
}

static void hand_out_jobs(Coordinator *coordinator) {
    const JobSource *source = coordinator->source;
    WorkerList *workers = &coordinator->workers;
    for (int i = 0; i < workers->count; i++) {
        RemoteWorker *worker = &workers->items[i];
        if (worker->state != WORKER_IDLE) {
            continue;
        }
        GByteArray *job = source->assign(source->context, i, worker->info.threads);
        if (!job) {
            break;
        }
        uint64_t job_id = ++coordinator->sent_jobs * MAX_WORKERS + (uint64_t)i;
        *worker = (RemoteWorker){worker->info, WORKER_BUSY, job_id, clock_now()};
        g_autofree char *queue = worker_info_queue(&worker->info);
        GEARMAN->send(coordinator->client, queue, job, job_id);
    }
    for (int calls = take_due_calls(workers); calls > 0; calls--) {
        GEARMAN->send(coordinator->client, COMMON_QUEUE, message_new(CALL_JOB, json_object()),
                      CALL_ID);
    }
}

// Silence counts only up to `polled`, as the coordinator itself may have been busy since.
static void drop_silent_workers(Coordinator *coordinator, Microseconds polled) {
    WorkerList *workers = &coordinator->workers;
    for (RemoteWorker *worker = workers->items; worker < workers->items + workers->count;
         worker++) {
        if (worker->state == WORKER_BUSY && polled - worker->last_heartbeat > LONGEST_SILENCE) {
            drop_worker(coordinator, worker);
        }
        if (worker->state == WORKER_BUSY || worker->state == WORKER_IDLE) {
            coordinator->next_notice = polled + NOTICE_DELAY;
        }
    }
    if (polled >= coordinator->next_notice) {
        fprintf(stderr, "Waiting for workers. Start some with: tremolo worker --cluster %s\n",
                coordinator->address.text);
        coordinator->next_notice = NEVER;
    }
}

void coordinator_cancel_jobs(Coordinator *coordinator, const JobSource *source) {
    coordinator->source = source;
    WorkerList *workers = &coordinator->workers;
    for (RemoteWorker *worker = workers->items; worker < workers->items + workers->count;
         worker++) {
        if (worker->state == WORKER_BUSY) {
            cancel_job(coordinator, worker, WORKER_ABSENT);
        } else if (worker->state == WORKER_IDLE) {
            worker->state = WORKER_ABSENT;
        }
    }
}

static bool connect_again(Coordinator *coordinator, Error *error) {
    if (!backoff_allows_try(&coordinator->backoff)) {
        return true;
    }
    JobCallbacks callbacks = {on_heartbeat, on_end, coordinator};
    coordinator->client = GEARMAN->client_open(&coordinator->address, callbacks, error);
    if (!coordinator->client) {
        return backoff_note_failure(&coordinator->backoff, error);
    }
    backoff_note_success(&coordinator->backoff);
    coordinator->workers.open_calls = 0;
    coordinator->workers.next_call = 0;
    coordinator->next_notice = clock_now() + NOTICE_DELAY;
    return true;
}

bool coordinator_step(Coordinator *coordinator, const JobSource *source, Error *error) {
    if (!coordinator->client) {
        return connect_again(coordinator, error);
    }
    coordinator->source = source;
    hand_out_jobs(coordinator);
    Microseconds polled = clock_now();
    bool is_connected = GEARMAN->client_poll(coordinator->client, error);
    if (coordinator->has_failed) {
        return FAIL(error, "cannot check a worker's reply: %s", coordinator->failure.message);
    }
    if (is_connected) {
        drop_silent_workers(coordinator, polled);
        return true;
    }
    // The server's queues are in its memory, so every job may be gone.
    GEARMAN->client_close(g_steal_pointer(&coordinator->client));
    coordinator_cancel_jobs(coordinator, source);
    return backoff_note_failure(&coordinator->backoff, error);
}
