// Plays the games of a match, several at a time.
#pragma once

#include "base/stop.h"
#include "match/openings.h"
#include "match/stats.h"

// It is too large for the stack, and must start zeroed.
typedef struct MatchResult {
    bool has_begun;        // the engines started, and any earlier games were counted
    bool has_only_repeats; // the remaining games would only repeat earlier ones
    MatchStats stats;
    char *names[ENGINE_COUNT];
    Microseconds thinking_time[ENGINE_COUNT];
    int64_t turns[ENGINE_COUNT];
} MatchResult;

// Plays until all games are finished, the SPRT decides, only repeats are left, or the stop is due,
// and reports each game on standard error. `result` holds the finished games, also after a failure.
// Resuming may change the ten-series rule of the settings and the openings: see record_open.
bool match_play(MatchSettings *settings, Openings *openings, Stop *stop, MatchResult *result,
                Error *error);

void match_result_free(MatchResult *result);

// Print the result of a match, for people or as JSON.
void summary_print(const MatchSettings *settings, const MatchResult *result);
void summary_print_json(const MatchSettings *settings, const MatchResult *result);
