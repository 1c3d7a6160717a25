#include "learn/sample_file.h"

#include <stdlib.h>
#include <xxhash.h>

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

// `before` is the number of samples in the file's earlier blocks.
static bool check_samples(const SampleFormat *format, const char *samples, size_t count,
                          size_t before, Error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!format->is_sound(samples + i * format->sample_size)) {
            return FAIL(error, "sample %zu is no %s", before + i + 1, format->sound_title);
        }
    }
    return true;
}

static bool scan_blocks(SampleSet *set, FILE *file, const char *path, XXH3_state_t *hash,
                        void *samples, Error *error) {
    size_t start = set->count;
    for (;;) {
        BlockPlace block = {path, file_offset(file), set->count};
        SealedRead read = read_block(file, set->format, samples, &block.count, error);
        if (read != SEALED_BLOCK) {
            return read == SEALED_END &&
                   (set->count > start || FAIL(error, "it holds no training data"));
        }
        if (!check_samples(set->format, samples, block.count, set->count - start, error)) {
            return false;
        }
        if (!ARRAY_RESERVE(set->blocks, set->capacity, set->block_count + 1)) {
            return FAIL_MEMORY(error);
        }
        set->blocks[set->block_count++] = block;
        set->count += block.count;
        XXH3_64bits_update(hash, samples, block.count * set->format->sample_size);
    }
}

bool sample_set_open(SampleSet *set, char *const *paths, const SampleFormat *format,
                     uint64_t hash_seed, Error *error) {
    *set = (SampleSet){format};
    void *samples = calloc(SAMPLES_PER_BLOCK, format->sample_size);
    XXH3_state_t *hash = XXH3_createState();
    bool is_read = (samples && hash && XXH3_64bits_reset_withSeed(hash, hash_seed) == XXH_OK) ||
                   FAIL_MEMORY(error);
    for (char *const *path = paths; is_read && *path; path++) {
        FILE *file = file_open(*path);
        is_read = file ? scan_blocks(set, file, *path, hash, samples, error) ||
                             FAIL_AT(error, "%s", *path)
                       : FAIL_SYSTEM(error, *path);
        if (file) {
            fclose(file);
        }
    }
    set->hash = is_read ? XXH3_64bits_digest(hash) : 0;
    XXH3_freeState(hash);
    free(samples);
    return is_read;
}

bool sample_set_read(const SampleSet *set, const BlockPlace *block, void *samples, Error *error) {
    const SampleFormat *format = set->format;
    FILE *file = file_open(block->path);
    if (!file) {
        return FAIL_SYSTEM(error, block->path);
    }
    size_t count = 0;
    bool is_read = file_seek(file, block->offset) &&
                   read_block(file, format, samples, &count, error) == SEALED_BLOCK &&
                   count == block->count && check_samples(format, samples, count, 0, error);
    fclose(file);
    return is_read || FAIL(error, "%s: it has changed since training began", block->path);
}

bool samples_load(char *const *paths, const SampleFormat *format, SampleList *samples,
                  Error *error) {
    SampleSet set;
    bool is_read = sample_set_open(&set, paths, format, 0, error);
    *samples = (SampleList){calloc(set.count + SAMPLES_PER_BLOCK, format->sample_size), set.count};
    is_read = is_read && (samples->items || FAIL_MEMORY(error));
    for (size_t i = 0; is_read && i < set.block_count; i++) {
        const BlockPlace *block = &set.blocks[i];
        is_read = sample_set_read(
            &set, block, (char *)samples->items + block->first * format->sample_size, error);
    }
    free(set.blocks);
    return is_read;
}

static bool count_and_mend(FILE *file, const SampleFormat *format, DataSize *size, Error *error) {
    void *block = calloc(SAMPLES_PER_BLOCK, format->sample_size);
    if (!block) {
        return FAIL_MEMORY(error);
    }
    int64_t whole = 0;
    SealedRead read;
    *size = (DataSize){0};
    while ((read = read_block(file, format, block, &size->samples, error)) == SEALED_BLOCK) {
        size->blocks++;
        whole = file_offset(file);
    }
    free(block);
    return read != SEALED_BAD && (file_truncate(file, whole) || FAIL(error, "%m"));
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
