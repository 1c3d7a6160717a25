// Batches of self-play and their transcripts, as messages.
#pragma once

#include "core/limits.h"
#include "jobs/message.h"
#include "losing/nnue/network.h"
#include "losing/training/self_play.h"

#define PLAY_JOB "play"

// A batch for each of a worker's threads.
typedef struct PlayJob {
    const Network *network; // NULL for the one that is built in
    uint64_t nodes;
    int least_samples;
    int count;
    uint64_t seeds[MAX_THREADS];
} PlayJob;

GByteArray *play_job_write(const PlayJob *job);

// After success the caller frees `*network`, which is the job's.
bool play_job_read(const Message *message, PlayJob *job, Network **network, Error *error);

GByteArray *play_reply_write(const Transcript *transcripts, int count);

// Replays every game, and fills a block for each of the job's batches.
bool play_reply_read(const Message *reply, const PlayJob *job, SampleBlock *blocks, Error *error);
