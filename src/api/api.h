// What the wrappers behind the public API share. include/tremolo/tremolo.h documents the API.
#pragma once

#include "base/export.h"

#define TRM_API EXPORTED
#include <stdlib.h>
#include <tremolo/tremolo.h>

#include "base/stop.h"
#include "game/game.h"

struct trm_game {
    Game game;
};

// These two hand an error to the caller, and return NULL.
void *api_fail(trm_error *error, const Error *cause);
void *api_fail_memory(trm_error *error);

// Arms the stop with `seconds`, unless that is 0.
bool api_limit_time(Stop *stop, double seconds, trm_error *error);

// Runs a search on a thread of its own, and waits. The caller's stack may be too small for it:
// Windows gives a thread 1 MB.
void api_search(void (*search)(void *context), void *context);

// Moves separated by spaces. SAN is for moves that are all legal in `position`.
char *api_join_moves(const Position *position, const Move *moves, int count, trm_notation notation,
                     trm_error *error);
