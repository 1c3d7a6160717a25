// A job or a reply: a JSON object on one line, and then a body of little-endian data. Every message
// says which program made it. docs/cluster.md lists the fields.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "base/error.h"

// All zeros may be cleared.
typedef struct Message {
    json_t *head;
    const uint8_t *body; // within the bytes that were read, and so not aligned
    size_t size;
} Message;

bool message_read(const void *bytes, size_t size, Message *message, Error *error);

void message_clear(Message *message);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Message, message_clear)

// Fails unless its maker has this program's format, version and built-in network.
bool message_check_maker(const Message *message, Error *error);

// Reads fields of the head, as json_unpack does.
bool message_unpack(const Message *message, Error *error, const char *format, ...);

bool message_check_range(const char *field, json_int_t value, json_int_t least, json_int_t most,
                         Error *error);

bool message_is(const Message *message, const char *kind);

// Begins a message, to which the caller may append a body. It takes the fields over.
GByteArray *message_new(const char *kind, json_t *fields);

static inline void message_append(GByteArray *bytes, const void *data, size_t size) {
    if (size) {
        g_byte_array_append(bytes, data, (guint)size);
    }
}

// A reply that tells why a job was not done.
GByteArray *message_new_refusal(const Error *cause);

// Fails for a reply from another maker, for a refusal, and for one of another kind.
bool message_check_reply(const Message *reply, const char *kind, Error *error);
