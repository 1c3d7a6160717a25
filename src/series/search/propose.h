// Makes up strong and varied series, by a beam search that weighs gains against danger.
#pragma once

#include "series/search/lessons.h"

typedef struct Proposal {
    SeriesBoard end; // with the same side to move, if the series ran into stalemate
    int score;
    bool is_draw;
    Line line;
} Proposal;

typedef struct ProposalRequest {
    const Weights *weights;
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    Lessons *lessons;            // series that they refute are left out
    int width;
    int noise;
    int wanted;
} ProposalRequest;

// Writes at most `wanted` different series, best first, and returns their number. There may be
// fewer, or none, if the budget runs out.
SIMD_DECLARE(int, propose_series, Workbench *bench, const ProposalRequest *request,
             Proposal *proposals);

static inline int propose_series(Workbench *bench, const ProposalRequest *request,
                                 Proposal *proposals) {
    return SIMD_CHOOSE(propose_series)(bench, request, proposals);
}
