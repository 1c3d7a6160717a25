#pragma once

#include "server/rooms/hall.h"

// The game as PGN, for the caller to free; or NULL. `link` is its address.
char *room_to_pgn(const Room *room, const char *link, Error *error);
