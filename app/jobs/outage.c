#include "jobs/outage.h"

#include <glib.h>
#include <stdio.h>

#include "base/numbers.h"
#include "io/diagnostics.h"

// A wrong address should show soon, but a server that was there may be restarting.
#define FIRST_PATIENCE (3 * SECOND)
#define LATER_PATIENCE (60 * SECOND)
#define SHORTEST_PAUSE (50 * MILLISECOND)
#define LONGEST_PAUSE (2 * SECOND)

bool outage_allows_try(const Outage *outage) {
    bool is_time = clock_now() >= outage->next_try;
    if (!is_time) {
        g_usleep(SHORTEST_PAUSE);
    }
    return is_time;
}

bool outage_bear(Outage *outage, Error *error) {
    Microseconds now = clock_now();
    Microseconds patience = outage->was_reached ? LATER_PATIENCE : FIRST_PATIENCE;
    if (outage->tries++ == 0) {
        outage->began = now;
        print_warning("the job server at %s: %s; trying again for %d s", outage->address->text,
                      error->message, (int)(patience / SECOND));
    }
    Microseconds length = now - outage->began;
    outage->next_try = now + min_int64(SHORTEST_PAUSE + length / 2, LONGEST_PAUSE);
    return length < patience || FAIL_AT(error, "cannot reach the job server at %s, after %d tries",
                                        outage->address->text, outage->tries);
}

void outage_end(Outage *outage) {
    if (outage->tries) {
        fprintf(stderr, "The job server at %s answers.\n", outage->address->text);
    }
    *outage = (Outage){outage->address, .was_reached = true};
}
