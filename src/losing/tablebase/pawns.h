// Works out an ending of pawns alone. Every move in it zeroes and none can be taken back, so a
// search that remembers its results is enough.
#pragma once

#include "base/stop.h"
#include "losing/tablebase/draft.h"

// Fills the draft, unless it fails or the stop falls due.
bool pawns_solve(Draft *draft, Tablebase *tablebase, const Stop *stop, Error *error);
