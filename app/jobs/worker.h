#pragma once

#include "base/stop.h"
#include "jobs/gearman.h"
#include "losing/tablebase/tablebase.h"

typedef struct WorkerSetup {
    GearmanAddress address;
    Tablebase *tablebase; // or NULL
    int threads;
    int hash_mb;
    const Stop *stop;
} WorkerSetup;

// Serves any coordinator's jobs until the stop. Fails if the job server stays out of reach.
bool worker_serve(const WorkerSetup *setup, Error *error);
