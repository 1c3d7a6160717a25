// The connection to the UCI client: replies on standard output, and commands from standard input.
#pragma once

#include "io/lines.h"

// Sends one whole line to the client, from any thread.
void uci_reply(const char *format, ...) PRINTF_LIKE(1);

void uci_reply_error(const Error *error);

// The client's commands. They can be read ahead while an earlier one is waiting.
typedef struct CommandQueue {
    LineReader *reader;
    GQueue waiting; // lines that have been read ahead
    size_t waiting_bytes;
    int waiting_stops;
    bool has_ended;
} CommandQueue;

// On standard input.
bool command_queue_open(CommandQueue *commands, Error *error);

void command_queue_close(CommandQueue *commands);

// False at the end of the input.
bool command_queue_next(CommandQueue *commands, GString *line);

// Queues a command if one arrives within the timeout, but answers "isready" at once. Returns
// whether a "stop" or a "quit" is in the queue.
bool command_queue_read_ahead(CommandQueue *commands, Microseconds timeout);
