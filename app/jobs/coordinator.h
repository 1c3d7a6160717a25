// Keeps the workers of a job server busy. It tracks which workers come and go, reassigns lost jobs,
// and survives a restart of the server.
#pragma once

#include "jobs/message.h"

// Where jobs come from and replies go. Each worker has a number, and at most one job.
typedef struct JobSource {
    const char *kind;
    // Returns NULL if there is no job for now.
    GByteArray *(*assign)(void *context, int worker, int threads);
    // After a failure the job is cancelled, and the worker refused if the fault is the reply's.
    bool (*accept)(void *context, int worker, const Message *reply, Error *error);
    void (*cancel)(void *context, int worker);
    void *context;
} JobSource;

typedef struct Coordinator Coordinator;

// Reads the value of --cluster, but does not connect yet. For NULL there is no coordinator.
bool coordinator_open(const char *address, Coordinator **coordinator, Error *error);

// NULL is allowed.
void coordinator_close(Coordinator *coordinator);

// Hands out jobs, and waits a moment for replies. Fails if the server stays out of reach, or if a
// lack of memory or a bad table keeps it from checking a reply.
bool coordinator_step(Coordinator *coordinator, const JobSource *source, Error *error);

// Cancels the jobs that are out, so that another source may follow.
void coordinator_cancel_jobs(Coordinator *coordinator, const JobSource *source);

// The number of jobs that workers have finished, and whose replies were accepted.
uint64_t coordinator_jobs(const Coordinator *coordinator);

// Adds `remote_jobs` to a command's answer, unless the coordinator is NULL.
void coordinator_add_json(const Coordinator *coordinator, json_t *answer);
