// Looks for a mate within the series. It proves nothing when it finds none.
#pragma once

#include "series/beam/beam.h"

// All zeros is a Hunt that may be used or freed.
typedef struct Hunt {
    Beam beam;
    Guide guide;
    Referee referee;
    int sight;  // the longest mate to look for, or 0 for any
    int length; // of the mate found, or 0
    Move moves[MAX_SERIES];
} Hunt;

// The request's guide is not used. Returns false when memory runs out.
bool hunt_mate(Hunt *hunt, BeamRequest request);

void hunt_free(Hunt *hunt);
