// A child process that is spoken to in lines. Nothing that it does blocks us past a deadline, or
// makes us keep more than one line of its output.
#pragma once

#include <glib.h>

#include "base/error.h"
#include "base/stop.h"

typedef struct Child Child;

typedef enum ChildStatus {
    CHILD_SPOKE,
    CHILD_SILENT, // until the deadline
    CHILD_GONE,
    CHILD_INTERRUPTED, // by the stop
} ChildStatus;

// Returns NULL if it cannot be run. The caller ignores SIGPIPE, and its thread outlives the child.
Child *child_start(char **arguments, const Stop *stop, Error *error);

// Queues text, which child_read_line delivers.
void child_send(Child *child, const char *format, ...) PRINTF_LIKE(2);

// Waits for the next line, which stays valid until the next call. Overlong lines are passed over,
// and so is what comes before the queue is delivered, since it cannot be an answer.
ChildStatus child_read_line(Child *child, Microseconds deadline, const char **line);

// Gives the child a moment to act on what is queued and exit. Then kills it, with all that it
// started, and frees it. NULL is allowed.
void child_end(Child *child);
