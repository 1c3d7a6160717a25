// A game's clocks. They begin to run once each side has had a turn.
#pragma once

#include "server/rooms/hall.h"

enum { FREE_TURNS = 2 };

// In milliseconds, now.
int64_t clocks_left(const Room *room, Color color);

static inline bool clocks_have_fallen(const Room *room) {
    return room->record.turn_started != STOPPED &&
           clocks_left(room, room->history.position.side) == 0;
}

// The room's record with the clocks read now, and running on if the game will have `turns` turns.
GameRecord clocks_read(const Room *room, size_t turns);

// Gives the side to move, in a changed record, its time for a turn of `moves` moves.
void clocks_credit(const Room *room, GameRecord *changed, size_t moves);
