// What a worker does with a job.
#pragma once

#include "jobs/message.h"
#include "losing/solver/runner.h"

// Returns the reply to a job of solving or playing, or NULL for an error or a stop.
GByteArray *duties_do(Runner *runner, const Message *job, const Stop *stop, Error *error);
