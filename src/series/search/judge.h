// Scores a whole series by the opponent's longer reply.
#pragma once

#include "series/mate/hunt.h"

// All zeros is a Judge that may be used or freed.
typedef struct Judge {
    Hunt hunt;
    Beam replies;
    Guide guide;
} Judge;

typedef struct Hearing {
    const History *history; // up to the series
    const SeriesBoard *end; // after it; the series must not be a mate
    int width;              // of the beams for the reply
    int to_beat;            // a score that is no higher need not be exact
    Budget *budget;
} Hearing;

// The score is for the player of the series, and means nothing once the budget is spent. Returns
// false when memory runs out.
bool judge_series(Judge *judge, const Hearing *hearing, int *score);

void judge_free(Judge *judge);
