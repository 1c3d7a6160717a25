// Tunes an engine's parameters by self-play, with SPSA (simultaneous perturbation stochastic
// approximation), or measures one set of values against another.
#pragma once

#include "base/random.h"
#include "core/search.h"

enum { MAX_TUNED = 64 };

typedef struct TunedParameter {
    const char *name;
    double value;
    int step; // by which the two players differ from the value
    int least;
} TunedParameter;

// One thread's players and their game.
typedef struct TuningTable {
    History history;
    void *players[2]; // by colour, as each keeps what it has learnt
    SearchReport report;
    Random random;
    Stop stop;
    Error error;
} TuningTable;

typedef struct Tuning {
    const Searcher *searcher;
    int hash_mb;
    TunedParameter *parameters;
    int count;
    uint64_t nodes; // for a turn
    // Leaves the start of a game in the table's history.
    void (*open)(const struct Tuning *tuning, TuningTable *table);
    // Plays it out, with each colour's values. Returns 1 if White wins, and -1 if Black does.
    int (*play)(const struct Tuning *tuning, TuningTable *table, const int *const values[2]);
    const void *context;
} Tuning;

// Ends the program with the table's error, unless a step is done.
void tuning_require(bool is_done, const TuningTable *table);

// Searches the table's position, with the request's nodes, noise and knowledge, and plays the turn.
void tuning_play_turn(const Tuning *tuning, TuningTable *table, SearchRequest request);

#define TUNING_USAGE "PAIRS NODES SEED [NAME=VALUE ...] [against [NAME=VALUE ...]]"

// Runs on every core, by the arguments of TUNING_USAGE, and prints as it goes. Returns false at
// once if those are bad.
bool tuning_run(Tuning *tuning, char **arguments);
