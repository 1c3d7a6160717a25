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

// A zeroed list is valid and empty. The caller frees `items`.
typedef struct SampleList {
    void *items;
    size_t count;
    size_t capacity;
} SampleList;

// Adds a file's samples to the list.
bool samples_load(const char *path, const SampleFormat *format, SampleList *samples, Error *error);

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
