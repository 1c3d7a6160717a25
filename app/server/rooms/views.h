// Games, positions and the lobby as the API gives them. docs/api.md describes the fields.
#pragma once

#include "server/rooms/registry.h"

// The answer of `show`, with all else that a board needs; or NULL.
json_t *board_json(const History *history, bool is_waived, Error *error);

// The colours that a player has in a game.
json_t *seats_json(const GameRecord *record, const PlayerId *player);

// What lists show of a game.
json_t *summary_json(const GameRecord *record);

// What a player's list shows of one of their games; or NULL.
json_t *own_game_json(const GameRegistry *registry, const GameRecord *record,
                      const PlayerId *player, Error *error);

// Sends that to the sockets that follow either player's games.
void own_game_broadcast(const GameRegistry *registry, const GameRecord *record);

// Tells those of a room's watchers that follow, if a player has come or gone. A newcomer, which
// may be NULL, is told in any case.
void presence_broadcast(Room *room, Watcher *newcomer);

// The whole of a game, or NULL.
json_t *room_json(const Room *room, Error *error);

// Sends the game to all who watch it.
void room_broadcast(const Room *room);

// The open seeks and the public games in play.
json_t *lobby_json(const GameRegistry *registry);

// Sends the lobby to those who watch it, if it has changed.
void lobby_broadcast(GameRegistry *registry);
