// The self-play games that the Losing network learns from.
#pragma once

#include "learn/self_play.h"
#include "losing/search/search.h"
#include "losing/training/samples.h"

// Its network is a Network, or NULL for the one that is built in, and its oracle an Oracle.
extern const SelfPlayMethod LOSING_SELF_PLAY;

typedef struct SampleBlock {
    size_t count;
    Sample samples[SAMPLES_PER_BLOCK];
} SampleBlock;

// The result of one search.
typedef struct TranscriptMove {
    LosingMove move;
    int16_t score;
    uint8_t has_finished_round;
    uint8_t is_draw; // by the tables or a proof
} TranscriptMove;

// The results of a batch's searches, in order. With its seed, they are enough to replay its games.
// A zeroed transcript is valid and empty. The caller frees `decisions`.
typedef struct Transcript {
    TranscriptMove *decisions;
    size_t count;
    size_t capacity;
} Transcript;

// Plays a batch on a worker of the cluster, for the coordinator to replay. `request` gives the
// network, the nodes for a move and the stop, which is an error.
bool batch_play(GameBatch batch, const SearchRequest *request, Transcript *transcript,
                Error *error);

// Makes the samples from a transcript, which need not be trusted. Fails, naming the game and the
// position, unless it holds exactly the batch's games.
bool batch_replay(GameBatch batch, const Transcript *transcript, SampleBlock *block, Error *error);
