// The solver's errands and their results, as messages.
#pragma once

#include "jobs/message.h"
#include "losing/solver/errand.h"

#define SOLVE_JOB "solve"

GByteArray *solve_job_write(const Errand *errand);

// After success the caller frees the errand's hints.
bool solve_job_read(const Message *job, Errand *errand, Error *error);

GByteArray *solve_reply_write(const ErrandResult *result);

// Checks only the form. After success the caller clears the result.
bool solve_reply_read(const Message *reply, ErrandResult *result, Error *error);
