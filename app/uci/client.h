// Replies to the UCI client, on standard output, and its commands that have to wait.
#pragma once

#include "base/text.h"
#include "io/lines.h"

// Sends one whole line to the client, from any thread.
void uci_reply(const char *format, ...) PRINTF_LIKE(1);

// Sends the text, or an error if it could not be written.
void uci_reply_text(const TextBuffer *text);

void uci_reply_error(const Error *error);

// Waits for the client's next line, which lasts until the next call. NULL is the end.
const char *uci_next_command(LineReader *reader);

bool uci_is_command(const char *line, const char *name);

// Whether it is "stop" or "quit".
bool uci_stops_search(const char *line);

struct UciSearch;

// Hears the client during a search that has no thread of its own. The search calls it often, and
// with `waits` when it is done but may not answer yet.
typedef struct UciListener {
    void (*listen)(struct UciListener *listener, struct UciSearch *search, bool waits);
} UciListener;

// A zeroed one is empty.
typedef struct CommandQueue {
    struct QueuedCommand *first;
    struct QueuedCommand *last;
    size_t bytes;
    int stops; // how many of them are "stop" or "quit"
} CommandQueue;

// False if memory runs out.
bool command_queue_push(CommandQueue *commands, const char *line);

// The oldest, or NULL.
const char *command_queue_peek(const CommandQueue *commands);

// The oldest, for the caller to free, or NULL.
char *command_queue_pop(CommandQueue *commands);
