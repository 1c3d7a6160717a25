// Keeps the workers of a job server busy. It notes who comes and goes, takes back the jobs that are
// lost, and outlasts a restart of the server.
#pragma once

#include "jobs/message.h"

// Where jobs come from and replies go. Each worker has a number, and at most one job.
typedef struct Employer {
    const char *kind;
    // Returns NULL if there is no job for now.
    GByteArray *(*assign)(void *context, int worker, int threads);
    // After a failure the job is cancelled, and the worker refused if the fault is the reply's.
    bool (*accept)(void *context, int worker, const Message *reply, Error *error);
    void (*cancel)(void *context, int worker);
    void *context;
} Employer;

typedef struct Coordinator Coordinator;

// Reads the value of --cluster, but does not connect yet. For NULL there is no coordinator.
bool coordinator_open(const char *address, Coordinator **coordinator, Error *error);

// NULL is allowed.
void coordinator_close(Coordinator *coordinator);

// Hands out jobs, and waits a moment for replies. Fails if the server stays out of reach, or if a
// lack of memory or a bad table keeps it from checking a reply.
bool coordinator_step(Coordinator *coordinator, const Employer *employer, Error *error);

// Cancels the jobs that are out, so that another employer may follow.
void coordinator_recall(Coordinator *coordinator, const Employer *employer);

// Those that workers have finished, and that were accepted.
uint64_t coordinator_jobs(const Coordinator *coordinator);

// Adds `remote_jobs` to a command's answer, unless the coordinator is NULL.
void coordinator_add_json(const Coordinator *coordinator, json_t *answer);
