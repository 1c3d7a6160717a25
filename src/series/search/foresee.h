// Looks at the opponent's reply to a series, and further while series are short.
#pragma once

#include "series/search/propose.h"

enum { MAX_FORESIGHT = 3, MAX_REPLIES = 24 };

// One thread's room to work in: a place for each series ahead.
typedef struct Foresight {
    const Weights *weights;
    int sight;
    Lessons lessons[MAX_FORESIGHT];
    Proposal replies[MAX_FORESIGHT][MAX_REPLIES];
} Foresight;

void foresight_start(Foresight *foresight, const Weights *weights, int sight);

// The best series of the side to move that no narrow hunt refutes, with its score for that side;
// NULL if there is none. It lasts until the next call, and means nothing once the budget is spent.
const Proposal *foresee_reply(Foresight *foresight, Workbench *bench, const SeriesBoard *board,
                              int width);
