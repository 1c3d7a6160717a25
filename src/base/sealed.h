// Sealed files: binary files that state their kind and version, and detect corruption. A file is
// one or more blocks, each a header with an XXH3 checksum and then little-endian data.
// docs/formats.md specifies the header.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/file.h"
#include "base/pages.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "blocks are written as they lie in memory");

typedef struct SealedKind {
    const char *magic; // eight characters
    uint32_t version;
    const char *title;       // in messages, such as "network"
    uint32_t older_versions; // how many of those before `version` are read too
} SealedKind;

typedef enum SealedRead {
    SEALED_BLOCK,
    SEALED_END,
    SEALED_CUT_SHORT, // this and the next set the error
    SEALED_BAD,
} SealedRead;

// Reads the next block, which may hold at most `capacity` bytes.
SealedRead sealed_read_block(FILE *file, const SealedKind *kind, void *data, size_t capacity,
                             size_t *size, Error *error);

// The same, where the block must be there.
bool sealed_expect_block(FILE *file, const SealedKind *kind, void *data, size_t capacity,
                         size_t *size, Error *error);

// Reads a file of just one block, and closes it. `file` is NULL if it could not be opened. After a
// failure `data` holds nothing of use.
bool sealed_read_only_block(FILE *file, const SealedKind *kind, void *data, size_t capacity,
                            size_t *size, Error *error);

// Whether the file can be read, and begins with this kind's name.
bool sealed_is_named(const char *path, const SealedKind *kind);

// Always fails, for a block whose size does not suit what it holds.
bool sealed_refuse_size(const SealedKind *kind, Error *error);

// Reads a file of just one block, of just this size. Errors name the path.
bool sealed_load(const char *path, const SealedKind *kind, void *data, size_t size, Error *error);

// Reads the first block of a file in memory, which may hold at most `capacity` bytes.
bool sealed_read_bytes(MappedFile file, const SealedKind *kind, void *data, size_t capacity,
                       size_t *size, Error *error);

// The same, for a block of just this size. `tail` is where the rest begins.
bool sealed_read_head(const void *bytes, size_t length, const SealedKind *kind, void *data,
                      size_t size, size_t *tail, Error *error);

// Appends a block, and flushes it.
bool sealed_write_block(FILE *file, const SealedKind *kind, const void *data, size_t size,
                        Error *error);

// Fails for what a rename must not replace: a folder, a device or a read-only file.
bool sealed_check_path(const char *path, Error *error);

typedef bool SealedWriter(FILE *file, const void *context, Error *error);

// Replaces a file atomically by what `write` writes, so that a crash leaves the old or the new. The
// caller decides whether the old contents may be lost.
bool sealed_replace(const char *path, const SealedKind *kind, SealedWriter *write,
                    const void *context, Error *error);

// The same, for a file of one block.
bool sealed_save(const char *path, const SealedKind *kind, const void *data, size_t size,
                 Error *error);

// The same, with bytes after the block that its checksum does not cover.
bool sealed_save_with_tail(const char *path, const SealedKind *kind, const void *data, size_t size,
                           const void *tail, size_t tail_size, Error *error);
