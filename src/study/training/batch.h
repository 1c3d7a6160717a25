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

// `request` gives the network, the nodes for a move and the stop, which is an error. The same batch
// and request always give the same transcript.
bool batch_play(Batch batch, const SearchRequest *request, Transcript *transcript, Error *error);

// Fails, naming the game and the position, unless the transcript holds just the batch's games.
bool batch_replay(Batch batch, Transcript *transcript, Block *block, Error *error);
