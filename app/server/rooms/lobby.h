#pragma once

#include "server/rooms/hall.h"

// The open seeks and the public games in play.
json_t *lobby_json(const Hall *hall);

// Sends the lobby to those who watch it, if it has changed.
void lobby_broadcast(Hall *hall);
