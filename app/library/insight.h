// What a player's games and their reviews show, in JSON, for `games insight` and the site.
// docs/library.md explains the figures.
#pragma once

#include <jansson.h>

#include "library/library.h"

enum { MAX_INSIGHT_GAMES = 20000 }; // the newest

// The player's totals, and the openings that cost most points. NULL is an error.
json_t *insight_json(const LibraryView *view, const GameFilter *filter, Error *error);

typedef struct MistakeQuery {
    bool only_thrown_wins;
    size_t enough; // the list ends with the game that makes it so long; 0 for all
    // Both before the call and after it: the last game that was looked at, if there may be more.
    bool has_after;
    GamePlacing after;
} MistakeQuery;

// An array of the player's marked turns, the newest game first; or NULL.
json_t *mistakes_json(const LibraryView *view, const GameFilter *filter, MistakeQuery *query,
                      Error *error);
