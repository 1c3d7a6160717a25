// When to try a job server again, and when to give up.
#pragma once

#include "base/clock.h"
#include "jobs/address.h"

// Starts as zeros but for the address.
typedef struct Outage {
    const Address *address;
    bool was_reached;
    int tries; // that have failed in a row
    Microseconds began;
    Microseconds next_try;
} Outage;

// Returns false, after a moment's sleep, if it is not yet time.
bool outage_allows_try(const Outage *outage);

// Notes the failure that `error` holds. Returns false, with a whole message, to give up.
bool outage_bear(Outage *outage, Error *error);

void outage_end(Outage *outage);
