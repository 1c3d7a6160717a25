// One thread's search for a mate: ever wider hunts, in turn with ever deeper proofs.
#pragma once

#include "series/mate/hunt.h"
#include "series/mate/prover.h"

typedef enum MateVerdict { MATE_UNKNOWN, MATE_FOUND, MATE_NONE } MateVerdict;

typedef struct Seeker {
    HuntRequest hunt; // its `sight` may be lowered between steps, to ask for a shorter mate
    Prover prover;
    int proof_share; // the prover's nodes, which are the cheaper, for each of a hunt
    int cleared;     // no mate has this many moves, or fewer
    bool is_proving;
    bool must_fill_series; // a shorter mate exists, but it would come too early
    bool cannot_prove;
} Seeker;

// Keeps the prover's memory and settings.
void seeker_start(Seeker *seeker, const HuntRequest *request, int proof_share);

// Does a little more than the step before. MATE_NONE holds within the request's sight.
MateVerdict seeker_step(Seeker *seeker, Workbench *bench, Line *mate);

// Widths grow by half, since a search that is cut off is wasted.
static inline int next_width(int width) {
    return width + (width + 1) / 2;
}
