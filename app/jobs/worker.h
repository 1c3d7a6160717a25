#pragma once

#include "base/stop.h"
#include "jobs/gearman.h"
#include "losing/oracle/oracle.h"

typedef struct WorkerSetup {
    GearmanAddress address;
    Oracle oracle; // solving uses only its tables
    int threads;
    int hash_mb;
    const Stop *stop;
} WorkerSetup;

// Serves any coordinator's jobs until the stop. Fails if the job server stays out of reach.
bool worker_serve(const WorkerSetup *setup, Error *error);
