// The cluster's messages. A job or a reply is a JSON object on one line, its head, and then a body
// of little-endian data. The head says which build of Tremolo sent it. docs/cluster.md lists the
// fields.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "core/limits.h"
#include "losing/nnue/network.h"

// A zeroed message may be cleared.
typedef struct Message {
    json_t *head;
    const uint8_t *body; // within the bytes that were read, and so not aligned
    size_t size;
} Message;

bool message_read(const void *bytes, size_t size, Message *message, Error *error);

void message_clear(Message *message);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Message, message_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

// Fails unless its sender has this program's format, version and built-in network.
bool message_check_build(const Message *message, Error *error);

// Reads fields of the head, as json_unpack does.
bool message_unpack(const Message *message, Error *error, const char *format, ...);

bool message_check_range(const char *field, json_int_t value, json_int_t least, json_int_t most,
                         Error *error);

bool message_is(const Message *message, const char *kind);

// Begins a message, to which the caller may append a body. It takes ownership of `fields`.
GByteArray *message_new(const char *kind, json_t *fields);

static inline void message_append(GByteArray *bytes, const void *data, size_t size) {
    if (size) {
        g_byte_array_append(bytes, data, (guint)size);
    }
}

// A reply that tells why a job was not done.
GByteArray *message_new_refusal(const Error *cause);

// Fails for a reply from another build, for a refusal, and for one of another kind.
bool message_check_reply(const Message *reply, const char *kind, Error *error);

// A hash that tells networks apart. NULL stands for the one that is built in.
uint64_t network_fingerprint(const Network *network);

// Discovery. A coordinator sends a "call" to the queue that all workers serve, and one of them
// answers with its name. It then gets its jobs through a queue of its own, so that it can stay in
// the part of a search that its hash holds.
#define CALL_JOB "call"
#define COMMON_QUEUE "tremolo"

typedef struct WorkerInfo {
    char name[MAX_WORKER_NAME + 1];
    int threads;
} WorkerInfo;

// With a name that no other worker has.
WorkerInfo worker_info_new(int threads);

// The name of the worker's own queue. The caller frees it.
char *worker_info_queue(const WorkerInfo *info);

GByteArray *call_reply_write(const WorkerInfo *info);

// It does not check the sender's build, so that a worker can be refused by name.
bool call_reply_read(const Message *reply, WorkerInfo *info, Error *error);
