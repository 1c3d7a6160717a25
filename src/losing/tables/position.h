#pragma once

#include "losing/tables/tables.h"

// Values a position and its moves, as tables.h does. It refuses any game but Losing Chess.
bool tables_probe_position(Tables *tables, const Position *position, TableValue *value,
                           TableMoves *ranked, Error *error);
