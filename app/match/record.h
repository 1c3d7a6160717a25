// A match's games as PGN, which is also all that is needed to resume it. A file may hold several
// matches, which their MatchNumber tags keep apart.
#pragma once

#include "match/openings.h"
#include "match/pgn_log.h"
#include "match/settings.h"
#include "match/stats.h"

// The settings that affect play, as the values of PGN tags. Games may be counted together only if
// these are equal.
typedef struct MatchConditions {
    char *time_control;
    char *exact_time_control; // as files without a MatchFormat tag have it
    char *limits;
    char *engines[ENGINE_COUNT]; // a checksum of the program, and its arguments
    char *options[ENGINE_COUNT];
} MatchConditions;

typedef struct MatchRecord {
    MatchSettings *settings;
    Openings *openings;
    char *names[ENGINE_COUNT];
    MatchConditions conditions;
    int number; // of the match within its file
    PgnLog log; // open if a PGN is kept
} MatchRecord;

// Opens the settings' file, if any, to append to it. When they ask to resume, the games of its last
// match with the same settings are first counted in `stats`. A match that began under the
// ten-series rule without saying so keeps it: the settings and the openings are changed to suit.
bool record_open(MatchRecord *record, MatchStats *stats, Error *error);

void record_close(MatchRecord *record);

// Starts a game with its opening and its tags.
bool record_begin_game(const MatchRecord *record, int index, Game *game, Error *error);

// Appends a finished game.
bool record_add(MatchRecord *record, const Game *game, Error *error);
