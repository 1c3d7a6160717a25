// The client's commands, which may be read ahead while an earlier one waits.
#pragma once

#include "io/lines.h"

typedef struct Inbox {
    LineReader *reader;
    GQueue waiting; // lines that have been read ahead
    size_t waiting_bytes;
    int waiting_stops;
    bool has_ended;
} Inbox;

// On standard input.
bool inbox_open(Inbox *inbox, Error *error);

void inbox_close(Inbox *inbox);

// False at the end of the input.
bool inbox_next(Inbox *inbox, GString *line);

// Keeps a command for later if one arrives within the time, though "isready" is answered at once.
// Returns whether a "stop" or a "quit" is waiting.
bool inbox_read_ahead(Inbox *inbox, Microseconds patience);
