// Turns Ctrl-C and other signals into a request to stop.
#pragma once

#include "base/stop.h"

// Makes Ctrl-C request a stop instead of ending the program. NULL restores the usual behaviour.
void interrupt_stops(Stop *stop);

// Makes SIGTERM and SIGHUP request the same stop.
void termination_stops(void);

// Makes a write to a pipe without a reader request it too.
void broken_pipe_stops(void);

// For work that has nothing to save: Ctrl-C, SIGTERM, SIGHUP or the end of `time`, unless that is
// 0, prints a line on standard error and ends the program as a failure.
void interrupt_ends_with(const char *line, Microseconds time);
