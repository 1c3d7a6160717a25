// Solving on a cluster: the jobs of losing/distributed/ as messages, and what each end does with
// them.
#pragma once

#include "jobs/coordinator.h"
#include "losing/distributed/distributed.h"

#define SOLVE_JOB "solve"

// For a solver's setup: a search on the coordinator's workers. The caller frees it with free().
ExternalSearch *remote_solve_new(Coordinator *coordinator, Error *error);

// Does a job on a worker. Returns the reply, or NULL after an error or a stop.
GByteArray *solve_job_serve(JobSolver *solver, const Message *message, const Stop *stop,
                            Error *error);

GByteArray *solve_job_write(const SolveJob *job);

// After success the caller frees the job's hints.
bool solve_job_read(const Message *message, SolveJob *job, Error *error);

GByteArray *solve_reply_write(const SolveResult *result);

// Checks only the form. After success the caller clears the result.
bool solve_reply_read(const Message *reply, SolveResult *result, Error *error);
