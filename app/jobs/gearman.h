// The connection to a Gearman job server: its address, when to retry it, and all that the cluster
// needs of libgearman.
#pragma once

#include <glib.h>

#include "base/clock.h"
#include "base/error.h"

// A job without a heartbeat for so long is lost, and so is a server that does not answer.
#define LONGEST_SILENCE (5 * SECOND)

enum { HOST_ROOM = 256 };

typedef struct GearmanAddress {
    const char *text;
    char host[HOST_ROOM];
    int port;
} GearmanAddress;

// Reads the value of --cluster, which must outlive the address. Fails also in a program that was
// built without Gearman.
bool gearman_address_read(const char *text, GearmanAddress *address, Error *error);

// When to try a job server again, and when to give up. The caller sets only the address.
typedef struct Backoff {
    const GearmanAddress *address;
    bool was_reached;
    int tries; // that have failed in a row
    Microseconds began;
    Microseconds next_try;
} Backoff;

// Returns false, after a short sleep, if it is not yet time.
bool backoff_allows_try(const Backoff *backoff);

// Notes the failure that `error` holds. Returns false, with the final message, to give up.
bool backoff_note_failure(Backoff *backoff, Error *error);

void backoff_note_success(Backoff *backoff);

// Tells a coordinator what becomes of the jobs that it has sent.
typedef struct JobCallbacks {
    void (*on_heartbeat)(void *context, uint64_t job_id);
    // `reply` is NULL if the job failed or was given up.
    void (*on_end)(void *context, uint64_t job_id, const void *reply, size_t size);
    void *context;
} JobCallbacks;

typedef struct ReceivedJob {
    const void *bytes;
    size_t size;
    bool (*heartbeat)(void *handle); // tells the coordinator that work goes on; false if that fails
    void *handle;
} ReceivedJob;

typedef struct JobHandler {
    const char *queues[2]; // Gearman's function names; the first has priority
    // Returns the reply, or NULL to give the job up.
    GByteArray *(*serve)(void *context, const ReceivedJob *job);
    void *context;
} JobHandler;

typedef struct GearmanClient GearmanClient;
typedef struct GearmanWorker GearmanWorker;

// Each `poll` waits briefly, and runs the callbacks that are due. After an error, a connection can
// only be closed.
typedef struct GearmanApi {
    GearmanClient *(*client_open)(const GearmanAddress *address, JobCallbacks callbacks,
                                  Error *error);
    // Takes ownership of the job. A failure shows in the next poll.
    void (*send)(GearmanClient *client, const char *queue, GByteArray *job, uint64_t job_id);
    bool (*client_poll)(GearmanClient *client, Error *error);
    void (*client_close)(GearmanClient *client);

    GearmanWorker *(*worker_open)(const GearmanAddress *address, JobHandler handler, Error *error);
    bool (*worker_poll)(GearmanWorker *worker, Error *error);
    void (*worker_close)(GearmanWorker *worker);
} GearmanApi;

// NULL in a program that was built without Gearman.
extern const GearmanApi *const GEARMAN;
