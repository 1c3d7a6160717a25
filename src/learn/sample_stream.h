// Streams a set of samples from disk in shuffled epochs, so that memory does not limit its size.
// Each epoch shuffles the blocks, takes them a window at a time, and shuffles the samples within
// the window. The order depends only on the set and the seed, so a stream can begin anywhere.
#pragma once

#include "learn/sample_file.h"

// Runs of samples are held out for validation. A run keeps a game's positions together.
enum { HELD_OUT_RUN = 256 };

typedef struct SampleStream {
    const SampleSet *set;
    uint64_t seed;
    size_t training_count; // in an epoch
    size_t held_out_count;
    size_t held_out_period; // in runs
    size_t *order;          // of the blocks, in this epoch
    int64_t epoch;
    char *window;
    uint64_t window_first; // counted through all epochs, like every position in the stream
    size_t window_count;
} SampleStream;

// The caller closes the stream, also after a failure.
bool sample_stream_open(SampleStream *stream, const SampleSet *set, uint64_t seed, Error *error);

void sample_stream_close(SampleStream *stream);

// Gives the next training samples from a position on: at least one, and at most `most`. They last
// until the next call.
bool sample_stream_take(SampleStream *stream, uint64_t position, size_t most, SampleList *samples,
                        Error *error);

// The caller frees `items`, also after a failure.
bool sample_stream_load_held_out(const SampleStream *stream, SampleList *samples, Error *error);
