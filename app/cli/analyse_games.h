// The form of `analyse` that takes files of games.
#pragma once

#include "cli/game_files.h"
#include "engine/engine.h"

// Writes the games of the operands with their reviews. `task` is for each position, and
// what is proved goes to `store`, unless that is NULL. A bad file or
// game is reported at once, and makes the answer false with no message left in `error`.
bool analyse_games(const Flags *flags, const EngineTask *task, ProofStore *store,
                   const GameFileFlags *given, Error *error);
