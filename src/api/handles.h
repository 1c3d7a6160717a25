// What the public handles hold, and how failures reach the caller.
#pragma once

#include <tremolo/tremolo.h>

#include "base/stop.h"
#include "game/game.h"

struct trm_game {
    Game game;
};

// Hands an error to the caller, and returns NULL.
void *api_fail(trm_error *error, const Error *cause);

void *api_fail_memory(trm_error *error);

// Arms the stop with `seconds`, unless that is 0.
bool api_limit_time(Stop *stop, double seconds, trm_error *error);

// Moves separated by spaces. SAN is for moves that are all legal in `position`.
char *api_join_moves(const Position *position, const Move *moves, int count, trm_notation notation,
                     trm_error *error);
