// For the site's server, which also reads the clocks of other threads.
#pragma once

#include <time.h>

#include "base/clock.h"

Microseconds clock_read(clockid_t clock);
