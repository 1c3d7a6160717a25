// Runs the engines' jobs in slices, as fair_share.h decides. Every function here belongs to the
// network loop's thread, and none waits for a search.
#pragma once

#include "server/engines/jobs.h"

typedef struct EnginePool EnginePool;
typedef struct PoolJob PoolJob;

typedef struct PoolSettings {
    int slots; // how many jobs run at once
    JobResources resources;
    void (*wake)(void *context); // called from any thread when pool_advance has work to do
    void *context;
} PoolSettings;

// Receives a job's progress, and finally its result: see engine_job_run. After that the job is
// gone.
typedef void JobCallback(void *owner, json_t *report, bool is_final, const Error *failure);

EnginePool *pool_new(const PoolSettings *settings);

// Ends the threads. Jobs may still be cancelled afterwards.
void pool_halt(EnginePool *pool);

// The pool must have been halted.
void pool_free(EnginePool *pool);

// NULL when too many jobs are waiting, or memory runs out.
PoolJob *pool_submit(EnginePool *pool, const JobRequest *request, JobCallback *callback,
                     void *owner, Error *error);

// Ends a job without a further callback. NULL is allowed.
void pool_cancel(EnginePool *pool, PoolJob *job);

// The processor time that a job has had. It may also be asked during the job's last callback.
Microseconds pool_time_worked(const PoolJob *job);

// Runs the callbacks for what the engines have reported, and lets the next jobs run. While the pool
// has jobs, it must be called again within TIME_SLICE. `spares_slot` is as for share_choose.
void pool_advance(EnginePool *pool, bool spares_slot);

int pool_job_count(const EnginePool *pool);
