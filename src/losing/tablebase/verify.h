// Checks a table against the ordinary move generator, and nothing of the table generator.
#pragma once

#include "base/stop.h"
#include "losing/tablebase/tablebase.h"

// Checks every checksum of an ending, and each stored value against those after its moves.
// Distances to win are checked if their file is there. It may succeed early if the stop falls due.
bool table_verify(Tablebase *tablebase, const Ending *ending, const Stop *stop, Error *error);
