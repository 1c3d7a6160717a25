// When unplayed games expire. A game is unplayed until a person moves in it, or it gets a result.
// Expiries are in uptime, like the clocks, so nothing expires because the server was away.
#pragma once

#include "server/store/games.h"

// The games of an older file get the longer lifetime, from the upgrade on. The one turn that an
// unplayed game may have is the engine's.
#define EXPIRY_TABLE                                                                               \
    "CREATE TABLE expiries (game TEXT PRIMARY KEY, due INTEGER) WITHOUT ROWID;"                    \
    "CREATE INDEX expiries_by_time ON expiries (due);"                                             \
    "INSERT INTO expiries SELECT id, (SELECT ms FROM uptime) + 14 * 86400000 FROM games"           \
    "  WHERE (status < 2 OR reason = 'aborted') AND (SELECT count(*) FROM turns WHERE game = id)"  \
    "  <= (CASE WHEN instr(start, ' b') = instr(start, ' ') THEN black ELSE white END = "          \
    "'engine');"

// Begins a new game's lifetime.
bool expiry_add(Database *database, const GameRecord *record, int64_t uptime, Error *error);

// Begins it afresh, if the game is unplayed.
bool expiry_renew(Database *database, const GameRecord *record, int64_t uptime, Error *error);

// Keeps the game for good.
bool expiry_remove(Database *database, const GameId *game, Error *error);

// Finds the game that expires next. The id is empty if there is none.
bool expiry_next(Database *database, GameId *game, int64_t *due, Error *error);

// Deletes a game with all that belongs to it.
bool expiry_delete_game(Database *database, const GameId *game, Error *error);
