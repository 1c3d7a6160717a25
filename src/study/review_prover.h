// The proofs of a review of Losing Chess. Solving every position in full would take most of its
// time, so each gets a short try, and a full one only beside a turn that may have thrown a win
// away.
#pragma once

#include "study/quick_solve.h"
#include "study/review.h"

typedef struct ReviewProver {
    Review *review;
    History *history;          // scratch: a beginning of the game, of any length
    QuickSolveRequest request; // for a full try
} ReviewProver;

// Each is called for every step of a concluded review, from the last to the first.
bool prover_try_briefly(const ReviewProver *prover, size_t index, Error *error);

// A new verdict may cast doubt on a later turn. `steps_left` is then raised, to go back to it.
bool prover_try_fully(const ReviewProver *prover, size_t index, size_t *steps_left, Error *error);

// How many times the usual nodes and time a step's full try may take.
int prover_effort_factor(const Review *review, size_t index);
