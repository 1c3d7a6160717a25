// Runs the searches that reviews need, within one allowance of time.
#pragma once

#include "engine/engine.h"
#include "study/review.h"

typedef struct Reviewer {
    Engine *engine;
    EngineTask task;       // for each position, apart from its history and stop
    Stop *stop;            // its deadline is set for each search
    Microseconds deadline; // of all the searches, which share the time until then; or NEVER
    Microseconds longest;  // for one search, or NEVER
    size_t searches_left;  // in all the reviews, for the caller to count
} Reviewer;

// Searches and concludes a review. A step whose search got nowhere still `needs_search`.
bool reviewer_run(Reviewer *reviewer, Review *review, Error *error);
