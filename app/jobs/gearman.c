#include "jobs/gearman.h"

#include <stdio.h>

#include "base/numbers.h"
#include "io/diagnostics.h"

bool gearman_address_read(const char *text, GearmanAddress *address, Error *error) {
    if (!GEARMAN) {
        return FAIL(error, "--cluster: this program was built without Gearman; install "
                           "libgearman-dev, and build it again");
    }
    g_autofree char *authority = g_strconcat("//", text, NULL);
    g_autofree char *user = NULL;
    g_autofree char *host = NULL;
    *address = (GearmanAddress){text};
    if (strpbrk(text, "/?#") ||
        !g_uri_split(authority, G_URI_FLAGS_NONE, NULL, &user, &host, &address->port, NULL, NULL,
                     NULL, NULL) ||
        user || !host || !host[0] || address->port < 1 ||
        g_strlcpy(address->host, host, HOST_ROOM) >= HOST_ROOM) {
        return FAIL(error, "--cluster: expected HOST:PORT, such as localhost:4730, not \"%.40s\"",
                    text);
    }
    return true;
}

// A wrong address should show soon, but a server that was there may be restarting.
#define FIRST_TIMEOUT (3 * SECOND)
#define LATER_TIMEOUT (60 * SECOND)
#define SHORTEST_PAUSE (50 * MILLISECOND)
#define LONGEST_PAUSE (2 * SECOND)

bool backoff_allows_try(const Backoff *backoff) {
    bool is_time = clock_now() >= backoff->next_try;
    if (!is_time) {
        g_usleep(SHORTEST_PAUSE);
    }
    return is_time;
}

bool backoff_note_failure(Backoff *backoff, Error *error) {
    Microseconds now = clock_now();
    Microseconds timeout = backoff->was_reached ? LATER_TIMEOUT : FIRST_TIMEOUT;
    if (backoff->tries++ == 0) {
        backoff->began = now;
        print_warning("the job server at %s: %s; trying again for %d s", backoff->address->text,
                      error->message, (int)(timeout / SECOND));
    }
    Microseconds length = now - backoff->began;
    backoff->next_try = now + min_int64(SHORTEST_PAUSE + length / 2, LONGEST_PAUSE);
    return length < timeout || FAIL_AT(error, "cannot reach the job server at %s, after %d tries",
                                       backoff->address->text, backoff->tries);
}

void backoff_note_success(Backoff *backoff) {
    if (backoff->tries) {
        fprintf(stderr, "The job server at %s answers.\n", backoff->address->text);
    }
    *backoff = (Backoff){backoff->address, .was_reached = true};
}

#ifdef WITH_GEARMAN
#include "base/array.h"
#include "jobs/lazy_gearman.h"

LazyLibrary libgearman = {GEARMAN_PATH};

enum { POLL_MS = 50, ECHO_MS = LONGEST_SILENCE / MILLISECOND };

static const char ECHO_TEXT[] = "tremolo";

// libgearman's own messages name its source files.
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

struct GearmanClient {
    gearman_client_st *handle;
    JobCallbacks callbacks;
    gearman_return_t fault;
    bool has_ended_job;
};

// libgearman does not copy a job's bytes, so they are kept until it frees the task.
typedef struct SentJob {
    GearmanClient *client;
    GByteArray *job;
    uint64_t job_id;
} SentJob;

static void free_sent_job(gearman_task_st *task, void *context) {
    (void)task;
    SentJob *sent = context;
    g_byte_array_unref(sent->job);
    g_free(sent);
}

static gearman_return_t note_status(gearman_task_st *task) {
    const SentJob *sent = gearman_task_context(task);
    sent->client->callbacks.on_heartbeat(sent->client->callbacks.context, sent->job_id);
    return GEARMAN_SUCCESS;
}

static gearman_return_t note_end(gearman_task_st *task) {
    const SentJob *sent = gearman_task_context(task);
    GearmanClient *client = sent->client;
    bool is_done = gearman_task_return(task) == GEARMAN_SUCCESS;
    client->has_ended_job = true;
    client->callbacks.on_end(client->callbacks.context, sent->job_id,
                             is_done ? gearman_task_data(task) : NULL,
                             gearman_task_data_size(task));
    return GEARMAN_SUCCESS;
}

static void client_close(GearmanClient *client) {
    gearman_client_free(client->handle);
    g_free(client);
}

static GearmanClient *client_open(const GearmanAddress *address, JobCallbacks callbacks,
                                  Error *error) {
    if (!lazy_library_load(&libgearman, error)) {
        return NULL;
    }
    GearmanClient *client =
        g_memdup2(&(GearmanClient){gearman_client_create(NULL), callbacks}, sizeof *client);
    gearman_client_st *handle = client->handle;
    gearman_client_set_timeout(handle, ECHO_MS);
    if (!check(gearman_client_add_server(handle, address->host, (in_port_t)address->port), error) ||
        !check(gearman_client_echo(handle, ECHO_TEXT, sizeof ECHO_TEXT), error)) {
        client_close(client);
        return NULL;
    }
    gearman_client_set_timeout(handle, POLL_MS);
    gearman_client_add_options(handle, GEARMAN_CLIENT_NON_BLOCKING | GEARMAN_CLIENT_FREE_TASKS);
    gearman_client_set_task_context_free_fn(handle, free_sent_job);
    gearman_client_set_status_fn(handle, note_status);
    gearman_client_set_complete_fn(handle, note_end);
    gearman_client_set_fail_fn(handle, note_end);
    return client;
}

static void send_job(GearmanClient *client, const char *queue, GByteArray *job, uint64_t job_id) {
    SentJob *sent = g_memdup2(&(SentJob){client, job, job_id}, sizeof *sent);
    gearman_return_t status;
    gearman_client_add_task(client->handle, NULL, sent, queue, NULL, job->data, job->len, &status);
    client->fault = status == GEARMAN_SUCCESS ? client->fault : status;
}

static bool run_tasks(GearmanClient *client, bool *has_tasks, Error *error) {
    gearman_return_t status = gearman_client_run_tasks(client->handle);
    *has_tasks = status == GEARMAN_IO_WAIT;
    return *has_tasks || check(status, error);
}

static bool client_poll(GearmanClient *client, Error *error) {
    client->has_ended_job = false;
    bool has_tasks;
    if (!check(client->fault, error) || !run_tasks(client, &has_tasks, error)) {
        return false;
    }
    if (client->has_ended_job) {
        return true;
    }
    if (!has_tasks) {
        g_usleep(POLL_MS * MILLISECOND);
        return true;
    }
    return check_wait(gearman_client_wait(client->handle), error) &&
           run_tasks(client, &has_tasks, error);
}

struct GearmanWorker {
    gearman_worker_st *handle;
    JobHandler handler;
};

static bool send_heartbeat(void *job) {
    return gearman_job_send_status(job, 0, 1) == GEARMAN_SUCCESS;
}

// libgearman frees the reply.
static void *serve(gearman_job_st *job, void *context, size_t *size, gearman_return_t *status) {
    const JobHandler *handler = context;
    ReceivedJob received = {gearman_job_workload(job), gearman_job_workload_size(job),
                            send_heartbeat, job};
    GByteArray *reply = handler->serve(handler->context, &received);
    *status = GEARMAN_SUCCESS;
    *size = reply ? reply->len : 0;
    return reply ? g_byte_array_free(reply, false) : NULL;
}

static void worker_close(GearmanWorker *worker) {
    gearman_worker_free(worker->handle);
    g_free(worker);
}

// libgearman announces the last function first, and the server serves them in that order.
static bool join_queues(GearmanWorker *worker, Error *error) {
    JobHandler *handler = &worker->handler;
    for (int i = COUNT_OF(handler->queues) - 1; i >= 0; i--) {
        if (!check(
                gearman_worker_add_function(worker->handle, handler->queues[i], 0, serve, handler),
                error)) {
            return false;
        }
    }
    return true;
}

static GearmanWorker *worker_open(const GearmanAddress *address, JobHandler handler, Error *error) {
    if (!lazy_library_load(&libgearman, error)) {
        return NULL;
    }
    GearmanWorker *worker =
        g_memdup2(&(GearmanWorker){gearman_worker_create(NULL), handler}, sizeof *worker);
    gearman_worker_st *handle = worker->handle;
    gearman_worker_set_timeout(handle, ECHO_MS);
    if (!check(gearman_worker_add_server(handle, address->host, (in_port_t)address->port), error) ||
        !check(gearman_worker_echo(handle, ECHO_TEXT, sizeof ECHO_TEXT), error) ||
        !join_queues(worker, error)) {
        worker_close(worker);
        return NULL;
    }
    gearman_worker_set_timeout(handle, POLL_MS);
    gearman_worker_add_options(handle, GEARMAN_WORKER_NON_BLOCKING);
    return worker;
}

static bool worker_poll(GearmanWorker *worker, Error *error) {
    gearman_return_t status = gearman_worker_work(worker->handle);
    return status == GEARMAN_IO_WAIT || status == GEARMAN_NO_JOBS
               ? check_wait(gearman_worker_wait(worker->handle), error)
               : check(status, error);
}

const GearmanApi *const GEARMAN = &(const GearmanApi){
    client_open, send_job, client_poll, client_close, worker_open, worker_poll, worker_close};
#else
const GearmanApi *const GEARMAN = NULL;
#endif
