// Files of training data: sealed blocks of samples of one size, to which self-play appends.
#pragma once

#include "base/sealed.h"

enum { SAMPLES_PER_BLOCK = 2048 };

typedef struct SampleFormat {
    SealedKind kind;
    size_t sample_size;
    bool (*is_sound)(const void *sample); // whether the trainer can use it safely
    const char *sound_title;              // what such a sample is, in messages
} SampleFormat;

// Where a block lies, and which samples of a set it holds.
typedef struct BlockPlace {
    const char *path;
    int64_t offset;
    size_t first;
    size_t count;
} BlockPlace;

// The samples of several files, which stay on disk. A zeroed set is empty.
typedef struct SampleSet {
    const SampleFormat *format;
    BlockPlace *blocks;
    size_t block_count;
    size_t capacity;
    size_t count;
    uint64_t hash; // of all samples, in order
} SampleSet;

// Reads the files through once, to check them. `paths` ends with NULL, and must outlast the set.
// The caller frees `blocks`, also after a failure.
bool sample_set_open(SampleSet *set, char *const *paths, const SampleFormat *format,
                     uint64_t hash_seed, Error *error);

// Fails if the file has been damaged or replaced meanwhile.
bool sample_set_read(const SampleSet *set, const BlockPlace *block, void *samples, Error *error);

typedef struct SampleList {
    void *items;
    size_t count;
} SampleList;

// Reads the files into memory. The caller frees `items`, also after a failure.
bool samples_load(char *const *paths, const SampleFormat *format, SampleList *samples,
                  Error *error);

typedef struct DataSize {
    size_t samples;
    size_t blocks;
} DataSize;

// Opens a file to append to, creating it if need be, and counts what it has. A last block that a
// kill has cut short is dropped. NULL is an error.
FILE *samples_open_to_append(const char *path, const SampleFormat *format, DataSize *size,
                             Error *error);

// At most SAMPLES_PER_BLOCK.
bool samples_append(FILE *file, const SampleFormat *format, const void *samples, size_t count,
                    Error *error);
