// The games of one block of data. One machine may play them and another, which need not trust it,
// turn them into samples.
#pragma once

#include "study/training/game.h"

// With room for one more game, a batch still fits a block.
enum { FULL_BATCH = SAMPLES_PER_BLOCK - MAX_GAME_SAMPLES };

typedef struct Batch {
    uint64_t seed;
    int least_samples; // games are played until there are so many; at most FULL_BATCH
} Batch;

typedef struct Block {
    size_t count;
    Sample samples[SAMPLES_PER_BLOCK];
} Block;

// The seed of a file's block, counted from 0, so that it has the same games whoever plays them.
static inline uint64_t batch_seed(uint64_t file_seed, size_t block) {
    return random_mix(random_mix(file_seed) - 1 - block);
}

// `request` gives the network, the nodes for a move and the stop, which leaves the block with the
// games that were finished. Otherwise the same batch and request always give the same block.
bool batch_fill(Batch batch, const SearchRequest *request, Block *block, Error *error);

// The same games, for another machine to replay. A stop is an error.
bool batch_play(Batch batch, const SearchRequest *request, Transcript *transcript, Error *error);

// Fails, naming the game and the position, unless the transcript holds just the batch's games.
bool batch_replay(Batch batch, Transcript *transcript, Block *block, Error *error);
