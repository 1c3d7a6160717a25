// Bounds the processor time in which one request's moves are checked. That work cannot be sliced. A
// move takes microseconds, but milliseconds in a composed chain of cross-checks, and a request may
// hold thousands. Each thread has its own limit.
#pragma once

#include "base/error.h"

void work_limit_begin(int seconds);
void work_limit_end(void);

// Fails once the thread has worked too long since its limit began.
bool work_limit_allows(Error *error);
