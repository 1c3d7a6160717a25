// Runs the searches that a review needs, for the command `analyse` and for the site. It works a
// position at a time, so a caller may pause between positions or run several reviews in turn.
#pragma once

#include "engine/engine.h"
#include "study/quick_solve.h"
#include "study/review.h"

// On the site, where a visitor waits for one game.
#define USUAL_REVIEW_SEARCH_TIME (250 * MILLISECOND)

// The usual effort, for each position. It is counted in nodes, so that a review is repeatable.
enum {
    USUAL_REVIEW_MOVE_NODES = 100000,   // of the engine, where a turn is a move
    USUAL_REVIEW_SERIES_NODES = 500000, // where it is a series
    USUAL_REVIEW_PROOF_NODES = 2500000, // of the solver, where a win may have been thrown away
};

// Each stage is one pass over the game, from its end. Without a solver there is only the first.
typedef enum ReviewStage {
    REVIEW_SEARCHING,     // the engine scores each position, and the turns get their marks
    REVIEW_PROVING,       // each position is looked up, or gets a short try of the solver
    REVIEW_PROVING_AGAIN, // the solver tries harder where a win may have been thrown away
    REVIEW_DONE,
} ReviewStage;

typedef struct Reviewer {
    Engine *engine;
    // For each position, but for its history and stop. The solver uses its oracle and its nodes.
    // Where neither it nor the times below set a limit, the usual effort does.
    EngineTask task;
    Stop *stop; // if a time is limited, its deadline is set for each search
    // All searches share the time until the deadline, which a caller that pauses may put off. It
    // and the next two may be NEVER.
    Microseconds deadline;
    Microseconds longest_search;
    Microseconds longest_proof;
    int max_solver_mb;    // or 0 for as much hash as the nodes can fill
    size_t searches_left; // in all the reviews that share the time, if several do
    ProofSink proof_sink;

    // The review under way. The caller zeroes these, and may read the first three.
    Review *review;
    ReviewStage stage;
    size_t steps_left;           // in this stage
    History history;             // the game, up to the last position that was examined
    Microseconds time_for_later; // of the time until the deadline, what later reviews will need
} Reviewer;

// A reviewer that makes the usual effort on the caller's thread. Several may work at once, each
// with its own engine, and share the oracle and the stop.
Reviewer reviewer_usual(Engine *engine, Oracle oracle, Stop *stop);

// The shares of time that a review gets: one for each search, and some for the solver.
size_t reviewer_searches(const Review *review);

// Takes up an opened review. reviewer_end must follow, also after a failure.
bool reviewer_begin(Reviewer *reviewer, Review *review, Error *error);

// Does the current stage's work on one position. Call it until the stage is REVIEW_DONE. A step
// whose search got nowhere still `needs_search` then. In REVIEW_PROVING_AGAIN, `steps_left` may
// also rise.
bool reviewer_step(Reviewer *reviewer, Error *error);

void reviewer_end(Reviewer *reviewer);

// All three in one.
bool reviewer_run(Reviewer *reviewer, Review *review, Error *error);
