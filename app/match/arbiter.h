// Conducts one game between two engines, and checks every move.
#pragma once

#include "game/game.h"
#include "match/contestant.h"

// Plays `game` on from its opening between running engines, given by colour. It declares the
// result, sets the Termination tag, and says in a last comment how the game ended. An engine that
// forfeits is ended. A game that the stop breaks off is left without a result.
bool arbiter_conduct(Game *game, Contestant *const players[2], Error *error);
