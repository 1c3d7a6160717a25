// Generates training data from an engine's games against itself.
#pragma once

#include "base/random.h"
#include "base/stop.h"
#include "learn/sample_file.h"

// A batch stops at FULL_BATCH samples, so that its last game still fits in the block.
enum { MAX_GAME_SAMPLES = 512, FULL_BATCH = SAMPLES_PER_BLOCK - MAX_GAME_SAMPLES };

// The games that fill one block of a data file.
typedef struct GameBatch {
    uint64_t seed;
    int least_samples; // games are played until there are so many; at most FULL_BATCH
} GameBatch;

// The seed of a file's block, counted from 0, so that it has the same games whoever plays them.
static inline uint64_t batch_seed(uint64_t file_seed, size_t block) {
    return random_mix(random_mix(file_seed) - 1 - block);
}

typedef struct SelfPlayRequest SelfPlayRequest;

// How a family of variants plays its games.
typedef struct SelfPlayMethod {
    const SampleFormat *format;
    // Plays a batch. A stop leaves it with the games that were finished. Otherwise the same
    // arguments always give the same samples.
    bool (*fill)(const SelfPlayRequest *request, GameBatch batch, void *samples, size_t *count,
                 Error *error);
} SelfPlayMethod;

struct SelfPlayRequest {
    const SelfPlayMethod *method;
    const char *path;    // what it holds already is kept, and counts
    const void *network; // of a type that the method's header names
    size_t positions;    // how many the file should hold
    uint64_t nodes;      // for each move
    int threads;
    uint64_t seed;
    const Stop *stop;
    void (*progress)(void *context, size_t positions); // after each block, from any thread
    void *context;
    const void *oracle; // for exact labels, likewise of the method's own type; may be NULL
};

// Fills a data file. It succeeds also when it is stopped, and saves the finished games of the
// blocks under way.
bool self_play(const SelfPlayRequest *request, Error *error);
