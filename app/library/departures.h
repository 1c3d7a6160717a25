// Where games left a repertoire. A game counts once, at the last of the repertoire's positions in
// which one of its turns began, so a game that transposes back has not left.
#pragma once

#include <jansson.h>

#include "library/library.h"

enum {
    MAX_REPERTOIRE_POSITIONS = 20000, // in each of the two lists
    MAX_DEPARTING_GAMES = 100000,     // the newest are read
    MAX_DEPARTURES = 300,             // the most frequent are given
    DEPARTURE_EXAMPLES = 5,
};

// Two arrays of FENs: the positions from which it goes on, and those at which its lines end.
typedef struct RepertoireFens {
    const json_t *fens;
    const json_t *ends;
} RepertoireFens;

// {games, followed, departures} for the games of a filter, which must name a variant. NULL is an
// error.
json_t *departures_json(const LibraryView *view, const GameFilter *filter,
                        RepertoireFens repertoire, Error *error);
