// The settings of a match.
#pragma once

#include <glib.h>

#include "base/clock.h"
#include "core/history.h"
#include "core/rules.h"

enum { ENGINE_COUNT = 2 };

typedef struct EngineSettings {
    const char *command; // as it was typed
    char **arguments;
    GPtrArray *options; // each "NAME=VALUE"
} EngineSettings;

// A limit of 0 is no limit.
typedef struct TimeControl {
    Microseconds move_time;
    Microseconds clock;
    Microseconds increment;
    uint64_t nodes;
    int depth;
    Microseconds grace;   // by which a turn may exceed its time
    Microseconds timeout; // for an answer that has no other time limit
} TimeControl;

static inline bool time_control_is_timed(const TimeControl *limits) {
    return limits->clock || limits->move_time;
}

// A sequential probability ratio test (SPRT) between two Elo differences, with its two error rates.
typedef struct Sprt {
    double elo0;
    double elo1;
    double alpha;
    double beta;
} Sprt;

typedef struct MatchSettings {
    const Rules *rules;
    TenSeries ten_series;
    EngineSettings engines[ENGINE_COUNT];
    TimeControl limits;
    int games;
    int concurrency;
    const Sprt *sprt;     // or NULL
    const char *pgn_path; // or NULL
    bool resumes;
    bool adjudicates;
    bool keeps_scores;
} MatchSettings;

// Games count from 0, and each pair of them shares an opening. The first engine is White first.
static inline int engine_playing(int game, Color color) {
    return (game + (int)color) % ENGINE_COUNT;
}
