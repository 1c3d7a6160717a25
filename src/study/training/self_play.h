// Fills a file with training data from the engine's games against itself.
#pragma once

#include "losing/search/search.h"

typedef struct SelfPlayRequest {
    const char *path;       // what it holds already is kept, and counts
    const Network *network; // NULL for the one that is built in
    size_t positions;       // how many the file should hold
    uint64_t nodes;         // for each move
    int threads;
    uint64_t seed;
    const Stop *stop;
    void (*progress)(void *context, size_t positions); // after each block, from any thread
    void *context;
} SelfPlayRequest;

// Succeeds also when it is stopped, and saves the finished games of the blocks under way.
bool self_play(const SelfPlayRequest *request, Error *error);
