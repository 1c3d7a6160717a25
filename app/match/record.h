// A match's PGN file, which is also all that is needed to resume it.
#pragma once

#include <stdio.h>

#include "match/openings.h"
#include "match/standing.h"

typedef struct Record {
    const MatchSettings *settings;
    const Openings *openings;
    char *names[ENGINE_COUNT];
    FILE *out; // NULL if no PGN is kept
} Record;

// Opens the settings' file, if any, to append to it. When they ask to resume, its games are first
// counted in `standing`.
bool record_open(Record *record, Standing *standing, Error *error);

void record_close(Record *record);

// Starts a game with its opening and its tags.
bool record_begin_game(const Record *record, int index, Game *game, Error *error);

// Appends a finished game, and flushes it.
bool record_add(Record *record, const Game *game, Error *error);
