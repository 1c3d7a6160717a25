// A table on disk: a sealed header that lists the blocks, and then the blocks, each compressed by
// itself so that a probe decompresses only one. docs/tables.md specifies the format.
#pragma once

#include "base/sealed.h"
#include "base/stop.h"
#include "losing/tablebase/entry.h"
#include "losing/tablebase/index.h"

// A block is the unit of compression and of caching, and a line that of delta coding.
enum {
    TABLE_BLOCK_BYTES = 1 << 16,
    LINE_BYTES = 64,
    BLOCK_LINES = TABLE_BLOCK_BYTES / LINE_BYTES,
    MAX_FRAME_BYTES = 2 * TABLE_BLOCK_BYTES,
};

typedef struct TableBlock {
    uint8_t lines[BLOCK_LINES][LINE_BYTES];
} TableBlock;

// An ending has a file for each metric, with its name and one of these suffixes.
#define DTZ_SUFFIX ".table"
#define DTW_SUFFIX ".dtw"

extern const SealedKind TABLE_KINDS[METRIC_COUNT];

typedef struct BlockRecord {
    uint32_t end;      // in bytes from the end of the header
    uint32_t checksum; // of the frame
} BlockRecord;

typedef struct TableHeader {
    EndingName name;
    uint32_t entry_bytes; // 1, or 2 where some distance needs it
    uint32_t block_count;
    BlockRecord blocks[];
} TableHeader;

typedef struct TablePath {
    char text[PATH_SIZE];
} TablePath;

// Leaves room for a file's name.
enum { MAX_TABLE_DIRECTORY = PATH_SIZE - 32 };

TablePath table_path(const char *directory, const Ending *ending, Metric metric);

// The endings that have a file in a folder, for each metric. A folder that cannot be read has none.
void table_files_list(const char *directory, EndingSet found[METRIC_COUNT]);

static inline size_t table_entries(const Ending *ending) {
    return (size_t)ending_stored_sides(ending) * index_groups(ending) * 64;
}

static inline size_t table_block_count(const Ending *ending, size_t entry_bytes) {
    return (table_entries(ending) * entry_bytes + TABLE_BLOCK_BYTES - 1) / TABLE_BLOCK_BYTES;
}

static inline size_t table_header_size(size_t block_count) {
    return sizeof(TableHeader) + block_count * sizeof(BlockRecord);
}

static inline uint32_t table_frame_checksum(const void *frame, size_t size) {
    return (uint32_t)XXH3_64bits(frame, size);
}

// A table's file, mapped into memory. All errors name the file.
typedef struct TableFile {
    char *path;
    TableHeader *header;
    MappedFile map;
    size_t frames_start;
} TableFile;

// Checks the header and the file's length. After a failure there is nothing to close.
bool table_file_open(TableFile *file, const char *directory, const Ending *ending, Metric metric,
                     Error *error);

void table_file_close(TableFile *file);

// Opens a table just to check it, with every block's checksum.
bool table_check(const char *directory, const Ending *ending, Metric metric, Error *error);

// Checks one block's checksum, and decompresses it.
bool table_file_read(const TableFile *file, size_t block, TableBlock *bytes, Error *error);

// A byte for each position of a group.
typedef struct GroupBytes {
    _Alignas(CACHE_LINE) uint8_t of[64];
} GroupBytes;

// Decompresses the entries with one side to move, as by entry_narrowed, into memory that the caller
// frees with pages_free. It takes 64 bytes for each of index_groups.
GroupBytes *table_unpack(const char *directory, const Ending *ending, Metric metric, Color side,
                         Error *error);

// Positions whose entry does not fit in a byte.
typedef struct WideEntries {
    Bitboard positions;
    uint32_t group;
    TableEntry entry;
} WideEntries;

// An uncompressed table in memory, by group. The groups with Black to move follow directly on the
// ending's groups with White to move.
typedef struct RawTable {
    Ending ending;
    Metric metric;
    Bitboard *needed;    // what a probe can read; the rest is "don't care"
    GroupBytes *entries; // see entry_narrowed
    WideEntries *wide;   // in any order
    size_t wide_count;
    size_t wide_capacity;
} RawTable;

// Compresses a table into its file, unless the stop falls due. A crash leaves the old file or the
// new.
bool raw_table_save(RawTable *table, const char *directory, const Stop *stop, Error *error);
