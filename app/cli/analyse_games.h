// The form of `analyse` that takes files of games.
#pragma once

#include "cli/game_files.h"
#include "engine/engine.h"

// Writes the games of the operands with their reviews. `task` is for each position. A bad file or
// game is reported at once, and makes the answer false with no message left in `error`.
bool analyse_games(const Flags *flags, const EngineTask *task, const GameFileFlags *given,
                   Error *error);
