// Runs the searches that a review needs, for the command `analyse` and for the site. It works a
// position at a time, so a caller may pause between positions or run several reviews in turn.
#pragma once

#include "engine/engine.h"
#include "study/quick_solve.h"
#include "study/review.h"

#define USUAL_REVIEW_SEARCH_TIME (250 * MILLISECOND)

// Each stage is one pass over the game, from its end. Without a solver there is only the first.
typedef enum ReviewStage {
    REVIEW_SEARCHING,     // the engine scores each position, and the turns get their marks
    REVIEW_PROVING,       // the oracle and the solver check the marks
    REVIEW_PROVING_AGAIN, // the solver tries harder on marked turns that follow a proved win
    REVIEW_DONE,
} ReviewStage;

typedef struct Reviewer {
    Engine *engine;
    EngineTask task; // for each position, but for its history and stop; the solver uses its oracle
    Oracle oracle;   // asked once for each position, so it may hold more proofs than the task's
    Stop *stop;      // its deadline is set for each search
    // All searches share the time until the deadline, which a caller that pauses may put off. It
    // and the next two may be NEVER.
    Microseconds deadline;
    Microseconds longest_search;
    Microseconds longest_proof;
    int max_solver_mb;    // or 0 for as much hash as the nodes can fill
    size_t searches_left; // in all the reviews that share the time: see reviewer_searches
    ProofSink proof_sink;

    // The review under way. The caller zeroes these, and may read the first three.
    Review *review;
    ReviewStage stage;
    size_t steps_left;           // in this stage
    History history;             // the game, up to the last position that was examined
    Microseconds time_for_later; // of the time until the deadline, what later reviews will need
} Reviewer;

// The shares of time that a review gets: one for each search, and some for the solver.
size_t reviewer_searches(const Review *review);

// Takes up an opened review. reviewer_end must follow, also after a failure.
bool reviewer_begin(Reviewer *reviewer, Review *review, Error *error);

// Does the current stage's work on one position. Call it until the stage is REVIEW_DONE. A step
// whose search got nowhere still `needs_search` then.
bool reviewer_step(Reviewer *reviewer, Error *error);

void reviewer_end(Reviewer *reviewer);

// All three in one.
bool reviewer_run(Reviewer *reviewer, Review *review, Error *error);
