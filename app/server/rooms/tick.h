// What happens in games without a player's request: flags fall, unplayed games expire, and the
// engine plays its seat.
#pragma once

#include "server/rooms/registry.h"

typedef struct GameTicker {
    GameRegistry *registry;
    int64_t saved_uptime;
    bool is_failing; // so that a full disk is logged once, and not at every tick
} GameTicker;

// The periodic work: checks flags and expiries, starts the engine's searches, saves the uptime,
// broadcasts the lobby and who is present, unloads idle rooms and checkpoints the database.
void tick_games(GameTicker *ticker);

// Starts the search for the engine's move, or for its answer to a draw offer, if one is due.
bool computer_start_search(Room *room, Error *error);
