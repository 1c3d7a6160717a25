#include "base/sealed.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/lock.h"

typedef struct SealedHeader {
    char magic[8];
    uint32_t version;
    uint32_t size;
    uint64_t checksum;
} SealedHeader;

static SealedRead refuse_short(FILE *file, const SealedKind *kind, Error *error) {
    if (ferror(file)) {
        error_set(error, "%m");
        return SEALED_BAD;
    }
    error_set(error, "the %s is cut short", kind->title);
    return SEALED_CUT_SHORT;
}

static bool check_header(const SealedHeader *header, const SealedKind *kind, size_t capacity,
                         Error *error) {
    if (header->version > kind->version || header->version < kind->version - kind->older_versions) {
        return FAIL(error, "the %s has format version %u, and this Tremolo reads %u", kind->title,
                    header->version, kind->version);
    }
    return header->size <= capacity ||
           FAIL(error, "the %s is corrupt: a block is too large", kind->title);
}

// `length` bytes of the header are there, which may be too few.
static bool check_magic(const SealedHeader *header, size_t length, const SealedKind *kind,
                        Error *error) {
    size_t known = length < sizeof header->magic ? length : sizeof header->magic;
    return memcmp(header->magic, kind->magic, known) == 0 ||
           FAIL(error, "this is no %s of Tremolo's", kind->title);
}

bool sealed_is_named(const char *path, const SealedKind *kind) {
    FILE *file = file_open(path);
    if (!file) {
        return false;
    }
    SealedHeader header;
    bool is_named = fread(&header, sizeof header, 1, file) == 1 &&
                    check_magic(&header, sizeof header, kind, &(Error){""});
    fclose(file);
    return is_named;
}

static bool check_data(const SealedHeader *header, const SealedKind *kind, const void *data,
                       Error *error) {
    return XXH3_64bits(data, header->size) == header->checksum ||
           FAIL(error, "the %s is corrupt: its checksum is wrong", kind->title);
}

SealedRead sealed_read_block(FILE *file, const SealedKind *kind, void *data, size_t capacity,
                             size_t *size, Error *error) {
    SealedHeader header;
    size_t got = fread(&header, 1, sizeof header, file);
    if (got == 0 && !ferror(file)) {
        return SEALED_END;
    }
    if (!check_magic(&header, got, kind, error)) {
        return SEALED_BAD;
    }
    if (got < sizeof header) {
        return refuse_short(file, kind, error);
    }
    if (!check_header(&header, kind, capacity, error)) {
        return SEALED_BAD;
    }
    *size = header.size;
    if (fread(data, 1, *size, file) < *size) {
        return refuse_short(file, kind, error);
    }
    return check_data(&header, kind, data, error) ? SEALED_BLOCK : SEALED_BAD;
}

bool sealed_expect_block(FILE *file, const SealedKind *kind, void *data, size_t capacity,
                         size_t *size, Error *error) {
    SealedRead read = sealed_read_block(file, kind, data, capacity, size, error);
    return (read == SEALED_END ? refuse_short(file, kind, error) : read) == SEALED_BLOCK;
}

bool sealed_refuse_size(const SealedKind *kind, Error *error) {
    return FAIL(error, "the %s is corrupt: its size is wrong", kind->title);
}

bool sealed_read_only_block(FILE *file, const SealedKind *kind, void *data, size_t capacity,
                            size_t *size, Error *error) {
    if (!file) {
        return FAIL(error, "%m");
    }
    SealedRead read = sealed_read_block(file, kind, data, capacity, size, error);
    bool is_whole = read == SEALED_BLOCK && fgetc(file) == EOF;
    fclose(file);
    if (read == SEALED_END) {
        return FAIL(error, "it is empty, and so no %s", kind->title);
    }
    return read == SEALED_BLOCK && (is_whole || sealed_refuse_size(kind, error));
}

bool sealed_load(const char *path, const SealedKind *kind, void *data, size_t size, Error *error) {
    size_t found = 0;
    return (sealed_read_only_block(file_open(path), kind, data, size, &found, error) &&
            (found == size || sealed_refuse_size(kind, error))) ||
           FAIL_AT(error, "%s", path);
}

bool sealed_read_bytes(MappedFile file, const SealedKind *kind, void *data, size_t capacity,
                       size_t *size, Error *error) {
    SealedHeader header;
    if (file.size < sizeof header) {
        return FAIL(error, "the %s is cut short", kind->title);
    }
    memcpy(&header, file.bytes, sizeof header);
    if (!check_magic(&header, sizeof header, kind, error) ||
        !check_header(&header, kind, capacity, error)) {
        return false;
    }
    if (file.size - sizeof header < header.size) {
        return FAIL(error, "the %s is cut short", kind->title);
    }
    *size = header.size;
    memcpy(data, (const char *)file.bytes + sizeof header, *size);
    return check_data(&header, kind, data, error);
}

bool sealed_read_head(const void *bytes, size_t length, const SealedKind *kind, void *data,
                      size_t size, size_t *tail, Error *error) {
    *tail = sizeof(SealedHeader) + size;
    size_t found = 0;
    return sealed_read_bytes((MappedFile){bytes, length}, kind, data, size, &found, error) &&
           (found == size || sealed_refuse_size(kind, error));
}

bool sealed_write_block(FILE *file, const SealedKind *kind, const void *data, size_t size,
                        Error *error) {
    SealedHeader header = {
        .version = kind->version, .size = (uint32_t)size, .checksum = XXH3_64bits(data, size)};
    memcpy(header.magic, kind->magic, sizeof header.magic);
    return (fwrite(&header, sizeof header, 1, file) == 1 && fwrite(data, 1, size, file) == size &&
            fflush(file) == 0) ||
           FAIL(error, "cannot write the %s: %m", kind->title);
}

static bool begins_as(FILE *file, const SealedKind *kind) {
    SealedHeader header;
    return memcmp(header.magic, kind->magic, fread(header.magic, 1, sizeof header.magic, file)) ==
           0;
}

// Empties a temporary file that a crash has left, but refuses another program's file of that name.
static bool clear_temporary(FILE *file, const SealedKind *kind, Error *error) {
    if (file_size(file) <= 0) {
        return true;
    }
    if (!begins_as(file, kind)) {
        return FAIL(error, "it is in the way, and is no draft of a %s", kind->title);
    }
    return file_truncate(file, 0) || FAIL(error, "%m");
}

bool sealed_check_path(const char *path, Error *error) {
    FileStatus status;
    return !file_status(path, &status) || (status.is_ordinary && file_is_writable(path)) ||
           FAIL(error, "%s: it is %s", path,
                status.is_folder ? "a folder" : "not an ordinary file that you may write");
}

bool sealed_replace(const char *path, const SealedKind *kind, SealedWriter *write,
                    const void *context, Error *error) {
    if (!sealed_check_path(path, error)) {
        return false;
    }
    // The temporary file is renamed onto the file itself, and not onto a link to it.
    char real[PATH_SIZE];
    const char *target = file_real_path(path, real) ? real : path;
    char temporary[PATH_SIZE + sizeof ".part"];
    snprintf(temporary, sizeof temporary, "%s.part", target);
    FILE *file = lock_open(temporary, LOCK_OR_WAIT, error);
    if (!file) {
        return FAIL_AT(error, "%s", path);
    }
    bool is_ours = clear_temporary(file, kind, error) || FAIL_AT(error, "%s", temporary);
    bool is_saved =
        is_ours && (write(file, context, error) || FAIL_AT(error, "%s", path)) &&
        ((file_sync(file) && file_rename(temporary, target)) || FAIL_SYSTEM(error, path));
    if (is_ours && !is_saved) {
        file_remove(temporary);
    }
    fclose(file);
    return is_saved;
}

typedef struct BlockToSave {
    const SealedKind *kind;
    const void *data;
    size_t size;
    const void *tail;
    size_t tail_size;
} BlockToSave;

static bool write_only_block(FILE *file, const void *context, Error *error) {
    const BlockToSave *block = context;
    return sealed_write_block(file, block->kind, block->data, block->size, error) &&
           (fwrite(block->tail, 1, block->tail_size, file) == block->tail_size ||
            FAIL(error, "%m"));
}

bool sealed_save(const char *path, const SealedKind *kind, const void *data, size_t size,
                 Error *error) {
    return sealed_save_with_tail(path, kind, data, size, "", 0, error);
}

bool sealed_save_with_tail(const char *path, const SealedKind *kind, const void *data, size_t size,
                           const void *tail, size_t tail_size, Error *error) {
    return sealed_replace(path, kind, write_only_block,
                          &(BlockToSave){kind, data, size, tail, tail_size}, error);
}
