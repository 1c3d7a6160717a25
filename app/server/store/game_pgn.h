// A stored game as PGN knows it.
#pragma once

#include "game/game.h"
#include "server/store/games.h"

// Plays the record's turns into a game with tags and clocks. `link` is its address.
bool record_to_game(const GameRecord *record, const GArray *turns, const char *link, Game *game,
                    Error *error);
