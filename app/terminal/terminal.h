#pragma once

#include "terminal/table.h"

// Plays until the player quits or the input ends. The game is the first in `load_path` unless that
// is NULL, and otherwise goes on from `opening`.
bool terminal_play(const TableSettings *settings, const History *opening, const char *load_path,
                   Error *error);
