// A table on disk: a sealed header that lists the blocks, and then the blocks, each compressed by
// itself so that a probe decompresses only one. docs/tables.md specifies the format.
#pragma once

#include <limits.h>

#include "base/sealed.h"
#include "losing/tablebase/index.h"
#include "losing/tablebase/tablebase.h"

// A zeroing move into a cursed or blessed position counts as this many plies, as in Syzygy.
enum { CURSED_PLIES = TABLE_CLOCK_LIMIT + 1 };

// A stored value, which gives both WDL and DTZ: 0 is a draw, 2n a loss in n plies and 2n + 1 a win
// in n.
typedef uint16_t DtzEntry;

static inline DtzEntry entry_of(bool is_win, int plies) {
    return (DtzEntry)(2 * plies + is_win);
}

static inline TablebaseValue value_of_entry(DtzEntry entry) {
    int plies = entry / 2;
    int sign = entry % 2 ? 1 : -(entry != 0);
    return (TablebaseValue){(Wdl)(sign * (plies < CURSED_PLIES ? WDL_WIN : WDL_CURSED_WIN)),
                            sign * plies};
}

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

extern const SealedKind TABLE_KIND;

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
    char text[PATH_MAX];
} TablePath;

// Leaves room for a file's name.
enum { MAX_TABLE_DIRECTORY = PATH_MAX - 32 };

TablePath table_path(const char *directory, const Ending *ending);

bool table_file_exists(const char *directory, const Ending *ending);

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
    uint8_t *mapping;
    size_t size;
    size_t frames_start;
} TableFile;

// Checks the header and the file's length. After a failure there is nothing to close.
bool table_file_open(TableFile *file, const char *directory, const Ending *ending, Error *error);

void table_file_close(TableFile *file);

// Opens a table just to check it, with every block's checksum.
bool table_check(const char *directory, const Ending *ending, Error *error);

// Checks one block's checksum, and decompresses it.
bool table_file_read(const TableFile *file, size_t block, TableBlock *bytes, Error *error);

enum { MAX_TABLE_GROUPS = PAWN_SLOTS << 6 * (MAX_TABLEBASE_MEN - 2) };

// An uncompressed table in memory, by group. The groups with Black to move follow directly on the
// ending's groups with White to move.
typedef struct RawTable {
    Ending ending;
    Bitboard needed[2 * MAX_TABLE_GROUPS]; // what a probe can read; the rest is "don't care"
    DtzEntry entries[2 * MAX_TABLE_GROUPS][64];
} RawTable;

// Compresses a table into its file. A crash leaves the old file or the new.
bool raw_table_save(const RawTable *table, const char *directory, Error *error);
