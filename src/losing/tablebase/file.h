// A table on disk: a sealed header that lists the blocks, and then the blocks, each a zstd frame.
#pragma once

#include <limits.h>

#include "base/sealed.h"
#include "losing/tablebase/block.h"
#include "losing/tablebase/index.h"

extern const SealedKind TABLE_KIND;

typedef struct BlockEntry {
    uint32_t end;      // in bytes from the end of the header
    uint32_t checksum; // of the frame
} BlockEntry;

typedef struct TableHeader {
    EndingName name;
    uint32_t cell_bytes; // 1, or 2 where some distance needs it
    uint32_t block_count;
    BlockEntry blocks[];
} TableHeader;

typedef struct TablePath {
    char text[PATH_MAX];
} TablePath;

// Leaves room for a file's name.
enum { MAX_TABLE_DIRECTORY = PATH_MAX - 32 };

TablePath table_path(const char *directory, const Ending *ending);

// White to move comes first, and then Black unless the ending is symmetric.
static inline size_t table_cells(const Ending *ending) {
    return (size_t)ending_stored_sides(ending) * index_rows(ending) * 64;
}

static inline size_t table_block_count(const Ending *ending, size_t cell_bytes) {
    return (table_cells(ending) * cell_bytes + TABLE_BLOCK_BYTES - 1) / TABLE_BLOCK_BYTES;
}

static inline size_t table_header_size(size_t block_count) {
    return sizeof(TableHeader) + block_count * sizeof(BlockEntry);
}

static inline uint32_t table_frame_checksum(const void *frame, size_t size) {
    return (uint32_t)XXH3_64bits(frame, size);
}

// All errors name the file.
typedef struct TableFile {
    char *path;
    TableHeader *header;
    uint8_t *mapping;
    size_t size;
    size_t frames_start;
} TableFile;

// Checks the header and the file's length. After a failure there is nothing to close.
bool table_file_open(TableFile *file, const char *directory, const Ending *ending, Error *error);

void table_file_close(TableFile *file);

// Opens a table just to check it, with every block's checksum.
bool table_check(const char *directory, const Ending *ending, Error *error);

// Checks one block, and unpacks it.
bool table_file_read(const TableFile *file, size_t block, TableBlock *bytes, Error *error);
