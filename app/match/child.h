// A child process with line-based pipes. It cannot block us past a deadline, or make us buffer more
// than one line of its output.
#pragma once

#include <glib.h>

#include "base/error.h"
#include "base/stop.h"

typedef struct Child Child;

typedef enum ChildStatus {
    CHILD_LINE,
    CHILD_TIMEOUT,
    CHILD_EXITED,
    CHILD_INTERRUPTED, // by the stop
} ChildStatus;

// Returns NULL if it cannot be run. The caller ignores SIGPIPE, and its thread outlives the child.
Child *child_start(char **arguments, const Stop *stop, Error *error);

// Queues text, which child_read_line delivers.
void child_send(Child *child, const char *format, ...) PRINTF_LIKE(2);

// Waits for the next line, which stays valid until the next call. Overlong lines are skipped. So
// are lines that arrive before the queue has been written, since they cannot be an answer to it.
ChildStatus child_read_line(Child *child, Microseconds deadline, const char **line);

// Gives the child a moment to act on what is queued and exit. Then kills it, with all that it
// started, and frees it. NULL is allowed.
void child_end(Child *child);
