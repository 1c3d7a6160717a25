// Self-play on a cluster: batches of games as messages, and what each end does with them.
#pragma once

#include "jobs/coordinator.h"
#include "losing/training/games.h"

#define PLAY_JOB "play"

// Like self_play, on the coordinator's workers. A block's games follow from the seed and its place
// in the file, and blocks are written in order. So the file is the only record that is needed, and
// comes out the same after any failures.
bool remote_play(Coordinator *coordinator, const SelfPlayRequest *request, Error *error);

// Does a job on a worker. Returns the reply, or NULL after an error or a stop.
GByteArray *play_job_serve(int threads, Oracle oracle, const Message *message, const Stop *stop,
                           Error *error);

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
