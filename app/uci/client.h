// Replies to the UCI client, on standard output, and its commands that have to wait.
#pragma once

#include "base/text.h"

// Sends one whole line to the client, from any thread.
void uci_reply(const char *format, ...) PRINTF_LIKE(1);

// Sends the text, or an error if it could not be written.
void uci_reply_text(const TextBuffer *text);

void uci_reply_error(const Error *error);

bool uci_is_command(const char *line, const char *name);

// A zeroed one is empty.
typedef struct CommandQueue {
    struct QueuedCommand *first;
    struct QueuedCommand *last;
    size_t bytes;
    int stops; // how many of them are "stop" or "quit"
} CommandQueue;

// False if memory runs out.
bool command_queue_push(CommandQueue *commands, const char *line);

// The oldest, for the caller to free, or NULL.
char *command_queue_pop(CommandQueue *commands);
