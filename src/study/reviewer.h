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
    size_t searches_left;  // in all the reviews, for the caller to count with reviewer_searches
} Reviewer;

// The shares of time that a review gets: one for each search, and some for the solver.
size_t reviewer_searches(const Review *review);

// Searches and concludes a review. A step whose search got nowhere still `needs_search`.
bool reviewer_run(Reviewer *reviewer, Review *review, Error *error);
