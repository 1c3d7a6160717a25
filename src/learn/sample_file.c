#include "learn/sample_file.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/lock.h"

static SealedRead read_block(FILE *file, const SampleFormat *format, void *block, size_t *count,
                             Error *error) {
    size_t size = 0;
    SealedRead read = sealed_read_block(file, &format->kind, block,
                                        SAMPLES_PER_BLOCK * format->sample_size, &size, error);
    *count += read == SEALED_BLOCK ? size / format->sample_size : 0;
    return read;
}

static void *sample_at(const SampleList *samples, const SampleFormat *format, size_t index) {
    return (char *)samples->items + index * format->sample_size;
}

static bool read_blocks(FILE *file, const SampleFormat *format, SampleList *samples, Error *error) {
    SealedRead read = SEALED_BLOCK;
    while (read == SEALED_BLOCK) {
        size_t needed = samples->count + SAMPLES_PER_BLOCK;
        samples->items =
            array_grown(samples->items, &samples->capacity, needed, format->sample_size);
        if (needed > samples->capacity) {
            return FAIL_MEMORY(error);
        }
        read = read_block(file, format, sample_at(samples, format, samples->count), &samples->count,
                          error);
    }
    return read == SEALED_END;
}

static bool check_samples(const SampleFormat *format, const SampleList *samples, size_t first,
                          Error *error) {
    for (size_t i = first; i < samples->count; i++) {
        if (!format->is_sound(sample_at(samples, format, i))) {
            return FAIL(error, "sample %zu is no %s", i - first + 1, format->sound_title);
        }
    }
    return samples->count > first || FAIL(error, "it holds no training data");
}

bool samples_load(const char *path, const SampleFormat *format, SampleList *samples, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return FAIL_SYSTEM(error, path);
    }
    size_t before = samples->count;
    bool is_read =
        read_blocks(file, format, samples, error) && check_samples(format, samples, before, error);
    fclose(file);
    return is_read || FAIL_AT(error, "%s", path);
}

static bool count_and_mend(FILE *file, const SampleFormat *format, DataSize *size, Error *error) {
    void *block = calloc(SAMPLES_PER_BLOCK, format->sample_size);
    if (!block) {
        return FAIL_MEMORY(error);
    }
    off_t whole = 0;
    SealedRead read;
    *size = (DataSize){0};
    while ((read = read_block(file, format, block, &size->samples, error)) == SEALED_BLOCK) {
        size->blocks++;
        whole = ftello(file);
    }
    free(block);
    return read != SEALED_BAD &&
           ((ftruncate(fileno(file), whole) == 0 && fseeko(file, 0, SEEK_END) == 0) ||
            FAIL(error, "%m"));
}

FILE *samples_open_to_append(const char *path, const SampleFormat *format, DataSize *size,
                             Error *error) {
    FILE *file = lock_open(path, LOCK_OR_FAIL, error);
    if (!file) {
        error_locate(error, "%s", path);
    } else if (!count_and_mend(file, format, size, error)) {
        error_locate(error, "%s", path);
        fclose(file);
        return NULL;
    }
    return file;
}

bool samples_append(FILE *file, const SampleFormat *format, const void *samples, size_t count,
                    Error *error) {
    return sealed_write_block(file, &format->kind, samples, count * format->sample_size, error);
}
