// The library's answers in JSON, which the commands and the site share.
#pragma once

#include <jansson.h>

#include "library/library.h"

json_t *library_game_json(const LibraryGame *game);

// Adds games, white, draws and black to an object, and returns it.
json_t *with_tally(json_t *object, const GameTally *tally);

// What library_explore finds in the filter's position: {games, white, draws, black, moves}. NULL is
// an error.
json_t *exploration_json(const LibraryView *view, const GameFilter *filter, Error *error);
