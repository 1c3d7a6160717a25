// Works out an ending of pawns alone. Every move in it zeroes and none can be taken back, so a
// search that remembers its results is enough.
#pragma once

#include "base/stop.h"
#include "losing/tables/draft.h"

// Fills the draft, unless it fails or the stop falls due.
bool pawns_solve(Draft *draft, Tables *tables, const Stop *stop, Error *error);
