#pragma once

#include "losing/tablebase/tablebase.h"

// Values a position and its moves, as tables.h does. It refuses any game but Losing Chess.
bool tablebase_probe_position(Tablebase *tablebase, const Position *position, TablebaseValue *value,
                              TablebaseMoves *ranked, Error *error);
