// Questions about a position of Losing Chess, answered from the site's proofs and tables.
#pragma once

#include <jansson.h>

#include "base/stop.h"
#include "core/history.h"
#include "losing/tablebase/tablebase.h"

typedef struct Inquiry {
    const History *history;
    struct Archive *archive;
    Tablebase *tablebase; // or NULL
    // The rest is for solving.
    int hash_mb;
    uint64_t nodes; // 0 for no limit
    const Stop *stop;
    void (*progress)(void *context, json_t *report); // which takes the report over
    void *context;
} Inquiry;

// These give the answers of the calls `look_up` and `solve`, or NULL.
json_t *inquiry_look_up(const Inquiry *inquiry, Error *error);
json_t *inquiry_solve(const Inquiry *inquiry, Error *error); // its proof goes into the archive
