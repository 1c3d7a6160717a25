#include "jobs/message.h"

#include <inttypes.h>
#include <unistd.h>
#include <xxhash.h>

#include "io/json.h"

enum { FORMAT = 1 };

// A wrong value would have every peer refused, so a lack of memory ends the program, as in GLib.
static void *hash_built_in(void *fingerprint) {
    Error error;
    g_autoptr(Network) network = network_load(NULL, &error);
    if (!network) {
        g_error("the built-in network: %s", error.message);
    }
    *(uint64_t *)fingerprint = network_fingerprint(network);
    return fingerprint;
}

uint64_t network_fingerprint(const Network *network) {
    static GOnce once = G_ONCE_INIT;
    static uint64_t built_in;
    return network ? XXH3_64bits(network, network_size(network))
                   : *(uint64_t *)g_once(&once, hash_built_in, &built_in);
}

static char *network_name(void) {
    return g_strdup_printf("%016" PRIx64, network_fingerprint(NULL));
}

bool message_read(const void *bytes, size_t size, Message *message, Error *error) {
    *message = (Message){0};
    const uint8_t *end = size ? memchr(bytes, '\n', MIN(size, MAX_JOB_HEAD)) : NULL;
    if (!end) {
        return FAIL(error, "the message has no head of at most %d bytes", MAX_JOB_HEAD);
    }
    size_t length = (size_t)(end - (const uint8_t *)bytes);
    json_error_t fault;
    *message = (Message){json_loadb(bytes, length, 0, &fault), end + 1, size - length - 1};
    return message->head || FAIL(error, "the message's head is not JSON: %s", fault.text);
}

void message_clear(Message *message) {
    json_decref(message->head);
    *message = (Message){0};
}

bool message_unpack(const Message *message, Error *error, const char *format, ...) {
    va_list fields;
    va_start(fields, format);
    json_error_t fault;
    int status = json_vunpack_ex(message->head, &fault, 0, format, fields);
    va_end(fields);
    return status == 0 || FAIL(error, "the message's head is wrong: %s", fault.text);
}

bool message_check_range(const char *field, json_int_t value, json_int_t least, json_int_t most,
                         Error *error) {
    return (value >= least && value <= most) ||
           FAIL(error, "the message's \"%s\" is %lld, not from %lld to %lld", field, value, least,
                most);
}

bool message_check_build(const Message *message, Error *error) {
    json_int_t format;
    const char *version;
    const char *network;
    if (!message_unpack(message, error, "{sI}", "format", &format)) {
        return false;
    }
    if (format != FORMAT) {
        return FAIL(error, "it has job format %lld, and this Tremolo has %d", format, FORMAT);
    }
    if (!message_unpack(message, error, "{ssss}", "version", &version, "network", &network)) {
        return false;
    }
    if (strcmp(version, TREMOLO_VERSION) != 0) {
        return FAIL(error, "it has version %.40s, and this Tremolo has " TREMOLO_VERSION, version);
    }
    g_autofree char *own = network_name();
    return strcmp(network, own) == 0 ||
           FAIL(error, "it has the built-in network %.40s, and this Tremolo has %s", network, own);
}

bool message_is(const Message *message, const char *kind) {
    return g_strcmp0(json_string_value(json_object_get(message->head, "kind")), kind) == 0;
}

GByteArray *message_new(const char *kind, json_t *fields) {
    g_autofree char *network = network_name();
    json_t *head = json_pack("{sissssss}", "format", FORMAT, "version", TREMOLO_VERSION, "network",
                             network, "kind", kind);
    json_object_update_new(head, fields);
    g_autofree char *line = json_dumps(head, JSON_COMPACT);
    json_decref(head);
    GByteArray *bytes = g_byte_array_new();
    message_append(bytes, line, strlen(line));
    message_append(bytes, "\n", 1);
    return bytes;
}

GByteArray *message_new_refusal(const Error *cause) {
    return message_new("refusal", json_pack("{so}", "cause", json_text(cause->message)));
}

bool message_check_reply(const Message *reply, const char *kind, Error *error) {
    if (!message_check_build(reply, error)) {
        return false;
    }
    const char *cause;
    if (message_is(reply, "refusal")) {
        return message_unpack(reply, error, "{ss}", "cause", &cause) &&
               FAIL(error, "it could not do a job: %s", cause);
    }
    return message_is(reply, kind) || FAIL(error, "its reply is not of the kind \"%s\"", kind);
}

static const char NAME_LETTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-";

WorkerInfo worker_info_new(int threads) {
    WorkerInfo info = {.threads = threads};
    g_snprintf(info.name, sizeof info.name, "%.40s-%d-%08x", g_get_host_name(), getpid(),
               g_random_int());
    g_strcanon(info.name, NAME_LETTERS, '-');
    return info;
}

char *worker_info_queue(const WorkerInfo *info) {
    return g_strconcat(COMMON_QUEUE "-", info->name, NULL);
}

GByteArray *call_reply_write(const WorkerInfo *info) {
    return message_new(CALL_JOB, json_pack("{sssi}", "name", info->name, "threads", info->threads));
}

bool call_reply_read(const Message *reply, WorkerInfo *info, Error *error) {
    const char *name;
    json_int_t threads;
    if (!message_unpack(reply, error, "{sssI}", "name", &name, "threads", &threads)) {
        return false;
    }
    if (!name[0] || name[strspn(name, NAME_LETTERS)] || strlen(name) > MAX_WORKER_NAME) {
        return FAIL(error, "\"%.40s\" is no name of a worker", name);
    }
    g_strlcpy(info->name, name, sizeof info->name);
    info->threads = (int)threads;
    return message_check_range("threads", threads, 1, MAX_THREADS, error);
}
