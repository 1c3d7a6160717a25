// A stored game as PGN knows it.
#pragma once

#include "game/game.h"
#include "server/store/games.h"

// Reads the record's turns into a game with tags and clocks. `link` is its address.
bool record_to_game(Database *database, const GameRecord *record, const char *link, Game *game,
                    Error *error);
