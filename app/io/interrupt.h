#pragma once

#include "base/stop.h"

// Makes Ctrl-C request a stop instead of ending the program. NULL restores the usual behaviour.
void interrupt_stops(Stop *stop);

// Makes SIGTERM request the same stop.
void termination_stops(void);
