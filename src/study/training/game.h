// One game of the engine against itself, turned into samples.
#pragma once

#include "base/random.h"
#include "core/search.h"
#include "study/training/samples.h"

enum { MAX_GAME_SAMPLES = 512 };

// Starts as zeros but for the first three fields. Free its history after the last game.
typedef struct TrainingGame {
    void *searcher;        // LOSING_SEARCHER's
    SearchRequest request; // gives the network, the nodes for a move and the stop
    Random random;
    History history;
    SearchReport report;
    size_t count;
    Sample samples[MAX_GAME_SAMPLES];
} TrainingGame;

// Plays a new game, and side lines from it. A game that is stopped has no samples.
bool training_game_play(TrainingGame *game, Error *error);
