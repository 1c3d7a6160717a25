// The one way in which a game changes: stored first, then in memory, then told to its watchers.
#pragma once

#include "server/rooms/hall.h"

typedef struct Change {
    GameRecord record;
    const Position *position; // after the change; NULL if it stays
    const StoredTurn *added;  // or NULL
    const Turn *removed;      // the first turn that is taken back, or NULL
    const GameRecord *sequel; // a new game to store with it, or NULL
} Change;

// A failure changes nothing.
bool room_change(Room *room, Change *change, Error *error);

// Notes the position, whose turn it is, and the time of day.
void record_update(GameRecord *record, const Position *position);

void record_finish(GameRecord *record, Result result, const char *reason);
