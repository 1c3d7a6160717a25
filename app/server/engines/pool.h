// A fixed number of engine threads, and the queues of jobs that wait for them. Every function here
// belongs to the network loop's thread, and none waits for a search.
#pragma once

#include "server/engines/jobs.h"

typedef struct EnginePool EnginePool;
typedef struct PoolJob PoolJob;

typedef struct PoolSettings {
    int threads;
    JobResources resources;
    void (*wake)(void *context); // called from an engine's thread when pool_deliver has work to do
    void *context;
} PoolSettings;

// Receives a job's progress, and finally its result: see engine_job_run. After that the job is
// gone.
typedef void JobCallback(void *owner, json_t *report, bool is_final, const Error *failure);

EnginePool *pool_start(const PoolSettings *settings, Error *error);

// Ends the threads. Jobs may still be cancelled afterwards.
void pool_halt(EnginePool *pool);

// The pool must have been halted.
void pool_free(EnginePool *pool);

// NULL when too many of its kind are waiting, or memory runs out.
PoolJob *pool_submit(EnginePool *pool, const JobRequest *request, JobCallback *callback,
                     void *owner, Error *error);

// Ends a job without a further callback. NULL is allowed.
void pool_cancel(EnginePool *pool, PoolJob *job);

// Runs the callbacks for what the engines have reported since the last call.
void pool_deliver(EnginePool *pool);
