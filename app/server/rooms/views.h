// Games, positions and the lobby as the API gives them. docs/api.md describes the fields.
#pragma once

#include "server/rooms/registry.h"

// The answer of `show`, with all else that a board needs; or NULL.
json_t *board_json(const History *history, bool is_waived, Error *error);

// The colours that a player has in a game.
json_t *seats_json(const GameRecord *record, const PlayerId *player);

// What lists show of a game.
json_t *summary_json(const GameRecord *record);

// The whole of a game, or NULL.
json_t *room_json(const Room *room, Error *error);

// Sends the game to all who watch it.
void room_broadcast(const Room *room);

// The open seeks and the public games in play.
json_t *lobby_json(const GameRegistry *registry);

// Sends the lobby to those who watch it, if it has changed.
void lobby_broadcast(GameRegistry *registry);
