#include "jobs/link.h"

#ifdef WITH_GEARMAN
#include <libgearman/gearman.h>

#include "base/array.h"

enum { POLL_MS = 50, GREETING_MS = LONGEST_SILENCE / MILLISECOND };

static const char GREETING[] = "tremolo";

// The library's own messages name its source files.
static bool check(gearman_return_t status, Error *error) {
    switch (status) {
    case GEARMAN_SUCCESS:
        return true;
    case GEARMAN_GETADDRINFO:
        return FAIL(error, "its name is unknown");
    case GEARMAN_COULD_NOT_CONNECT:
        return FAIL(error, "nothing accepts a connection there");
    case GEARMAN_TIMEOUT:
        return FAIL(error, "it does not answer");
    case GEARMAN_LOST_CONNECTION:
    case GEARMAN_NO_ACTIVE_FDS:
    case GEARMAN_NOT_CONNECTED:
        return FAIL(error, "the connection broke");
    default:
        return FAIL(error, "Gearman reports %s", gearman_strerror(status));
    }
}

static bool check_wait(gearman_return_t status, Error *error) {
    return status == GEARMAN_TIMEOUT || check(status, error);
}

struct Sender {
    gearman_client_st *client;
    Listener listener;
    gearman_return_t fault;
    bool has_news;
};

// The library sends from the caller's memory.
typedef struct Parcel {
    Sender *sender;
    GByteArray *job;
    uint64_t ticket;
} Parcel;

static void free_parcel(gearman_task_st *task, void *context) {
    (void)task;
    Parcel *parcel = context;
    g_byte_array_unref(parcel->job);
    g_free(parcel);
}

static gearman_return_t note_status(gearman_task_st *task) {
    const Parcel *parcel = gearman_task_context(task);
    parcel->sender->listener.on_pulse(parcel->sender->listener.context, parcel->ticket);
    return GEARMAN_SUCCESS;
}

static gearman_return_t note_end(gearman_task_st *task) {
    const Parcel *parcel = gearman_task_context(task);
    Sender *sender = parcel->sender;
    bool is_done = gearman_task_return(task) == GEARMAN_SUCCESS;
    sender->has_news = true;
    sender->listener.on_end(sender->listener.context, parcel->ticket,
                            is_done ? gearman_task_data(task) : NULL, gearman_task_data_size(task));
    return GEARMAN_SUCCESS;
}

static void sender_close(Sender *sender) {
    gearman_client_free(sender->client);
    g_free(sender);
}

static Sender *sender_open(const Address *address, Listener listener, Error *error) {
    Sender *sender = g_memdup2(&(Sender){gearman_client_create(NULL), listener}, sizeof *sender);
    gearman_client_st *client = sender->client;
    gearman_client_set_timeout(client, GREETING_MS);
    if (!check(gearman_client_add_server(client, address->host, (in_port_t)address->port), error) ||
        !check(gearman_client_echo(client, GREETING, sizeof GREETING), error)) {
        sender_close(sender);
        return NULL;
    }
    gearman_client_set_timeout(client, POLL_MS);
    gearman_client_add_options(client, GEARMAN_CLIENT_NON_BLOCKING | GEARMAN_CLIENT_FREE_TASKS);
    gearman_client_set_task_context_free_fn(client, free_parcel);
    gearman_client_set_status_fn(client, note_status);
    gearman_client_set_complete_fn(client, note_end);
    gearman_client_set_fail_fn(client, note_end);
    return sender;
}

static void send_job(Sender *sender, const char *queue, GByteArray *job, uint64_t ticket) {
    Parcel *parcel = g_memdup2(&(Parcel){sender, job, ticket}, sizeof *parcel);
    gearman_return_t status;
    gearman_client_add_task(sender->client, NULL, parcel, queue, NULL, job->data, job->len,
                            &status);
    sender->fault = status == GEARMAN_SUCCESS ? sender->fault : status;
}

static bool run_tasks(Sender *sender, bool *has_tasks, Error *error) {
    gearman_return_t status = gearman_client_run_tasks(sender->client);
    *has_tasks = status == GEARMAN_IO_WAIT;
    return *has_tasks || check(status, error);
}

static bool sender_poll(Sender *sender, Error *error) {
    sender->has_news = false;
    bool has_tasks;
    if (!check(sender->fault, error) || !run_tasks(sender, &has_tasks, error)) {
        return false;
    }
    if (sender->has_news) {
        return true;
    }
    if (!has_tasks) {
        g_usleep(POLL_MS * MILLISECOND);
        return true;
    }
    return check_wait(gearman_client_wait(sender->client), error) &&
           run_tasks(sender, &has_tasks, error);
}

struct Receiver {
    gearman_worker_st *worker;
    Servant servant;
};

static bool send_pulse(void *job) {
    return gearman_job_send_status(job, 0, 1) == GEARMAN_SUCCESS;
}

// The library frees the reply.
static void *serve(gearman_job_st *job, void *context, size_t *size, gearman_return_t *status) {
    const Servant *servant = context;
    Delivery delivery = {gearman_job_workload(job), gearman_job_workload_size(job), send_pulse,
                         job};
    GByteArray *reply = servant->serve(servant->context, &delivery);
    *status = GEARMAN_SUCCESS;
    *size = reply ? reply->len : 0;
    return reply ? g_byte_array_free(reply, false) : NULL;
}

static void receiver_close(Receiver *receiver) {
    gearman_worker_free(receiver->worker);
    g_free(receiver);
}

// The library announces the last function first, and the server serves them in that order.
static bool join_queues(Receiver *receiver, Error *error) {
    Servant *servant = &receiver->servant;
    for (int i = COUNT_OF(servant->queues) - 1; i >= 0; i--) {
        if (!check(gearman_worker_add_function(receiver->worker, servant->queues[i], 0, serve,
                                               servant),
                   error)) {
            return false;
        }
    }
    return true;
}

static Receiver *receiver_open(const Address *address, Servant servant, Error *error) {
    Receiver *receiver =
        g_memdup2(&(Receiver){gearman_worker_create(NULL), servant}, sizeof *receiver);
    gearman_worker_st *worker = receiver->worker;
    gearman_worker_set_timeout(worker, GREETING_MS);
    if (!check(gearman_worker_add_server(worker, address->host, (in_port_t)address->port), error) ||
        !check(gearman_worker_echo(worker, GREETING, sizeof GREETING), error) ||
        !join_queues(receiver, error)) {
        receiver_close(receiver);
        return NULL;
    }
    gearman_worker_set_timeout(worker, POLL_MS);
    gearman_worker_add_options(worker, GEARMAN_WORKER_NON_BLOCKING);
    return receiver;
}

static bool receiver_poll(Receiver *receiver, Error *error) {
    gearman_return_t status = gearman_worker_work(receiver->worker);
    return status == GEARMAN_IO_WAIT || status == GEARMAN_NO_JOBS
               ? check_wait(gearman_worker_wait(receiver->worker), error)
               : check(status, error);
}

const Link *const LINK = &(const Link){sender_open,   send_job,      sender_poll,   sender_close,
                                       receiver_open, receiver_poll, receiver_close};
#else
const Link *const LINK = NULL;
#endif
