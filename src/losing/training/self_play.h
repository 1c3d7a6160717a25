// Generates training data from the engine's games against itself.
#pragma once

#include "base/random.h"
#include "losing/search/search.h"
#include "losing/training/samples.h"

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

// Fills a data file. It succeeds also when it is stopped, and saves the finished games of the
// blocks under way.
bool self_play(const SelfPlayRequest *request, Error *error);

// A batch stops at FULL_BATCH samples, so that its last game still fits in the block.
enum { MAX_GAME_SAMPLES = 512, FULL_BATCH = SAMPLES_PER_BLOCK - MAX_GAME_SAMPLES };

// The games that fill one block of a data file.
typedef struct GameBatch {
    uint64_t seed;
    int least_samples; // games are played until there are so many; at most FULL_BATCH
} GameBatch;

typedef struct SampleBlock {
    size_t count;
    Sample samples[SAMPLES_PER_BLOCK];
} SampleBlock;

// The seed of a file's block, counted from 0, so that it has the same games whoever plays them.
static inline uint64_t batch_seed(uint64_t file_seed, size_t block) {
    return random_mix(random_mix(file_seed) - 1 - block);
}

// Plays a batch. `request` gives the network, the nodes for a move and the stop, which leaves the
// block with the games that were finished. Otherwise the same arguments always give the same block.
bool batch_fill(GameBatch batch, const SearchRequest *request, SampleBlock *block, Error *error);

// The result of one search.
typedef struct TranscriptMove {
    LosingMove move;
    int16_t score;
    uint16_t depth;
} TranscriptMove;

// The results of a batch's searches, in order. With its seed, they are enough to replay its games.
// A zeroed transcript is valid and empty. The caller frees `decisions`.
typedef struct Transcript {
    TranscriptMove *decisions;
    size_t count;
    size_t capacity;
} Transcript;

// Plays the same games on a worker of the cluster, for the coordinator to replay. A stop is an
// error.
bool batch_play(GameBatch batch, const SearchRequest *request, Transcript *transcript,
                Error *error);

// Makes the samples from a transcript, which need not be trusted. Fails, naming the game and the
// position, unless it holds exactly the batch's games.
bool batch_replay(GameBatch batch, const Transcript *transcript, SampleBlock *block, Error *error);
