// The one way in which an existing game changes. commit.c gives the order of the steps.
#pragma once

#include "server/rooms/registry.h"

typedef struct GameChange {
    GameRecord record;         // as it will be
    const Position *position;  // after the change; NULL if it stays
    const StoredTurn *added;   // the turn that is played, or NULL
    const RoomTurn *removed;   // the first turn that is taken back, or NULL
    const GameRecord *rematch; // a rematch to store in the same transaction, or NULL
} GameChange;

// Commits a validated change and broadcasts it. After a failure nothing has changed.
bool room_commit(Room *room, GameChange *change, Error *error);

// Stores a new game, within the caller's transaction.
bool record_save_new(const GameRegistry *registry, const GameRecord *record, Error *error);

// Sets the record's FEN, the player to move, and the time of its last update.
void record_update(GameRecord *record, const Position *position);

void record_finish(GameRecord *record, Result result, const char *reason);
