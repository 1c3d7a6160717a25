// One game of the engine against itself, turned into samples.
#pragma once

#include "base/random.h"
#include "core/search.h"
#include "study/training/samples.h"
#include "study/training/transcript.h"

enum { MAX_GAME_SAMPLES = 512, TRAINING_HASH_MB = 1 };

// Starts as zeros but for the first four fields. Free its history after the last game.
typedef struct TrainingGame {
    void *searcher;         // LOSING_SEARCHER's; or NULL, to replay the transcript
    Transcript *transcript; // with a searcher: takes its decisions, unless NULL
    SearchRequest request;  // gives the network, the nodes for a move and the stop
    Random random;
    History history;
    SearchReport report;
    size_t count;
    Sample samples[MAX_GAME_SAMPLES];
} TrainingGame;

// Plays a new game, and side lines from it. A game that is stopped has no samples.
bool training_game_play(TrainingGame *game, Error *error);
