#include "learn/sample_stream.h"

#include <stdlib.h>
#include <string.h>

#include "base/pages.h"
#include "base/random.h"

enum {
    WINDOW_BLOCKS = 1024,
    LEAST_HELD_OUT_PERIOD = 64,
    MOST_HELD_OUT = 1 << 19, // roughly
};

static bool is_held_out(const SampleStream *stream, size_t index) {
    return index / HELD_OUT_RUN % stream->held_out_period == 1;
}

static size_t held_out_before(const SampleStream *stream, size_t end) {
    size_t period = stream->held_out_period * HELD_OUT_RUN;
    size_t rest = end % period > HELD_OUT_RUN ? end % period - HELD_OUT_RUN : 0;
    return end / period * HELD_OUT_RUN + (rest < HELD_OUT_RUN ? rest : HELD_OUT_RUN);
}

static size_t held_out_in(const SampleStream *stream, const BlockPlace *block) {
    return held_out_before(stream, block->first + block->count) -
           held_out_before(stream, block->first);
}

// The window, and one block more to read into.
static size_t window_bytes(const SampleSet *set) {
    size_t blocks = set->block_count < WINDOW_BLOCKS ? set->block_count : WINDOW_BLOCKS;
    return (blocks + 1) * SAMPLES_PER_BLOCK * set->format->sample_size;
}

static char *block_buffer(const SampleStream *stream) {
    return stream->window + window_bytes(stream->set) -
           SAMPLES_PER_BLOCK * stream->set->format->sample_size;
}

bool sample_stream_open(SampleStream *stream, const SampleSet *set, uint64_t seed, Error *error) {
    size_t period = set->count / MOST_HELD_OUT;
    *stream = (SampleStream){set,
                             seed,
                             .held_out_period =
                                 period > LEAST_HELD_OUT_PERIOD ? period : LEAST_HELD_OUT_PERIOD,
                             .order = calloc(set->block_count, sizeof *stream->order),
                             .epoch = -1,
                             .window = pages_new(window_bytes(set))};
    stream->held_out_count = held_out_before(stream, set->count);
    stream->training_count = set->count - stream->held_out_count;
    return (stream->order && stream->window) || FAIL_MEMORY(error);
}

void sample_stream_close(SampleStream *stream) {
    free(stream->order);
    pages_free(stream->window, window_bytes(stream->set));
}

static void shuffle_blocks(SampleStream *stream, int64_t epoch) {
    Random random = {random_mix(random_mix(stream->seed) + (uint64_t)epoch)};
    for (size_t i = 0; i < stream->set->block_count; i++) {
        size_t place = random_next(&random) % (i + 1);
        stream->order[i] = stream->order[place];
        stream->order[place] = i;
    }
    stream->epoch = epoch;
}

// Each sample takes a random place in the window, and the one that was there moves to the end.
static bool add_to_window(SampleStream *stream, const BlockPlace *block, Random *random,
                          Error *error) {
    size_t size = stream->set->format->sample_size;
    char *samples = block_buffer(stream);
    if (!sample_set_read(stream->set, block, samples, error)) {
        return false;
    }
    for (size_t i = 0; i < block->count; i++) {
        if (!is_held_out(stream, block->first + i)) {
            char *end = stream->window + size * stream->window_count++;
            char *place =
                stream->window + size * (size_t)random_below(random, (int)stream->window_count);
            memmove(end, place, size);
            memcpy(place, samples + i * size, size);
        }
    }
    return true;
}

// The windows share the blocks evenly, so that the last is not left with only a few games.
static bool load_window(SampleStream *stream, uint64_t position, Error *error) {
    const SampleSet *set = stream->set;
    int64_t epoch = (int64_t)(position / stream->training_count);
    if (epoch != stream->epoch) {
        shuffle_blocks(stream, epoch);
    }
    size_t windows = 1 + (set->block_count - 1) / WINDOW_BLOCKS;
    size_t first = 0;
    size_t end = 0;
    uint64_t reached = (uint64_t)epoch * stream->training_count;
    for (size_t window = 1; reached <= position; window++) {
        stream->window_first = reached;
        for (first = end; end < set->block_count * window / windows; end++) {
            const BlockPlace *block = &set->blocks[stream->order[end]];
            reached += block->count - held_out_in(stream, block);
        }
    }
    Random random = {random_mix(stream->seed ^ random_mix(stream->window_first))};
    stream->window_count = 0;
    for (size_t i = first; i < end; i++) {
        if (!add_to_window(stream, &set->blocks[stream->order[i]], &random, error)) {
            return false;
        }
    }
    return true;
}

bool sample_stream_take(SampleStream *stream, uint64_t position, size_t most, SampleList *samples,
                        Error *error) {
    if (position - stream->window_first >= stream->window_count &&
        !load_window(stream, position, error)) {
        return false;
    }
    size_t taken = position - stream->window_first;
    size_t left = stream->window_count - taken;
    size_t parts = (left + most - 1) / most; // of even size
    *samples = (SampleList){stream->window + taken * stream->set->format->sample_size,
                            (left + parts - 1) / parts};
    return true;
}

bool sample_stream_load_held_out(const SampleStream *stream, SampleList *samples, Error *error) {
    const SampleSet *set = stream->set;
    size_t size = set->format->sample_size;
    *samples = (SampleList){calloc(stream->held_out_count + 1, size)};
    if (!samples->items) {
        return FAIL_MEMORY(error);
    }
    for (const BlockPlace *block = set->blocks; block < set->blocks + set->block_count; block++) {
        if (held_out_in(stream, block) == 0) {
            continue;
        }
        if (!sample_set_read(set, block, block_buffer(stream), error)) {
            return false;
        }
        for (size_t i = 0; i < block->count; i++) {
            if (is_held_out(stream, block->first + i)) {
                memcpy((char *)samples->items + size * samples->count++,
                       block_buffer(stream) + size * i, size);
            }
        }
    }
    return true;
}
