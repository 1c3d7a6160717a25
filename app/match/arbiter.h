// Runs one game between two engines: it keeps the clocks, checks every move and adjudicates.
#pragma once

#include "game/game.h"
#include "match/uci_engine.h"

// Plays `game` on from its opening between running engines, given by colour. It declares the
// result, sets the Termination tag, and says in a last comment how the game ended. An engine that
// forfeits is ended. A game that the stop breaks off is left without a result.
bool arbiter_play_game(Game *game, UciEngine *const players[2], Error *error);
