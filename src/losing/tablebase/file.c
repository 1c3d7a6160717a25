// A block is compressed in two steps. Delta coding replaces each line of 64 bytes by a reference to
// a similar earlier line of the block and the bytes that differ from it, and zstd compresses the
// result. Entries that no probe reads are "don't care" values: they take the reference's bytes, and
// so cost nothing.
#include "losing/tablebase/file.h"

#include <errno.h>
#include <zstd.h>

#include "base/array.h"
#include "base/pages.h"

static const char *const TABLE_SUFFIXES[] = {[METRIC_DTZ] = DTZ_SUFFIX, [METRIC_DTW] = DTW_SUFFIX};

const SealedKind TABLE_KINDS[] = {
    [METRIC_DTZ] = {"TRMTABLE", 1, "table"},
    [METRIC_DTW] = {"TRMDTWIN", 1, "table of distances to win"},
};

enum { WORD_BYTES = 8, LINE_WORDS = LINE_BYTES / WORD_BYTES };

// How many lines back a reference may lie: mostly, where one man stands a step or two away.
static const int DISTANCES[] = {1, 8, 64, 2, 7, 9, 16, 512, 3, 128, 63, 65, 56, 72, 4, 24};

// A block after delta coding. A frame holds these four arrays in turn, without their unused ends.
typedef struct DeltaBlock {
    uint8_t references[BLOCK_LINES];         // indices into DISTANCES
    uint8_t words[BLOCK_LINES];              // a bit for each word of eight bytes that differs
    uint8_t masks[BLOCK_LINES * LINE_WORDS]; // for each such word, a bit for each byte that differs
    uint8_t bytes[TABLE_BLOCK_BYTES];        // the new value of each such byte
} DeltaBlock;

static const uint8_t *reference_line(const TableBlock *block, int line, int reference) {
    static const uint8_t ZEROES[LINE_BYTES];
    int distance = DISTANCES[reference % COUNT_OF(DISTANCES)];
    return distance <= line ? block->lines[line - distance] : ZEROES;
}

static int count_differences(const uint8_t *a, const uint8_t *b, const uint8_t *needed) {
    uint8_t count = 0;
#pragma GCC unroll 4 // unrolled whole, it would not be vectorised
    for (int i = 0; i < LINE_BYTES; i++) {
        count += ((a[i] ^ b[i]) & needed[i]) != 0;
    }
    return count;
}

// `best` is the previous line's choice. It wins a tie, as a repeated choice compresses best.
static int choose_reference(const TableBlock *block, int line, const uint8_t *needed, int best) {
    int fewest = count_differences(block->lines[line], reference_line(block, line, best), needed);
    for (int reference = 0; fewest > 0 && reference < COUNT_OF(DISTANCES); reference++) {
        int count =
            count_differences(block->lines[line], reference_line(block, line, reference), needed);
        best = count < fewest ? reference : best;
        fewest = count < fewest ? count : fewest;
    }
    return best;
}

typedef struct DeltaCursor {
    uint8_t *mask;
    uint8_t *byte;
} DeltaCursor;

// Copies the reference into the bytes that are not needed, and appends the remaining differences.
// Returns a bit for each word that differs.
static uint8_t delta_code_line(uint8_t *restrict line, const uint8_t *restrict reference,
                               const uint8_t *restrict needed, DeltaCursor *cursor) {
    for (int i = 0; i < LINE_BYTES; i++) {
        line[i] = (uint8_t)((line[i] & needed[i]) | (reference[i] & ~needed[i]));
    }
    unsigned words = 0;
    for (int start = 0; start < LINE_BYTES; start += WORD_BYTES) {
        if (memcmp(line + start, reference + start, WORD_BYTES) != 0) {
            unsigned mask = 0;
            for (int i = 0; i < WORD_BYTES; i++) {
                unsigned differs = line[start + i] != reference[start + i];
                mask |= differs << i;
                *cursor->byte = line[start + i];
                cursor->byte += differs;
            }
            *cursor->mask++ = (uint8_t)mask;
            words |= 1U << start / WORD_BYTES;
        }
    }
    return (uint8_t)words;
}

// Writes a frame, and returns its size or zstd's error. Only the bytes that are 0xff in `needed`
// are kept: the others are changed to whatever costs least.
static size_t compress_block(ZSTD_CCtx *zstd, TableBlock *block, const TableBlock *needed,
                             uint8_t *frame) {
    DeltaBlock delta;
    DeltaCursor end = {delta.masks, delta.bytes};
    for (int line = 0, reference = 0; line < BLOCK_LINES; line++) {
        reference = choose_reference(block, line, needed->lines[line], reference);
        delta.references[line] = (uint8_t)reference;
        delta.words[line] = delta_code_line(
            block->lines[line], reference_line(block, line, reference), needed->lines[line], &end);
    }
    ZSTD_inBuffer parts[] = {{delta.references, BLOCK_LINES},
                             {delta.words, BLOCK_LINES},
                             {delta.masks, (size_t)(end.mask - delta.masks)},
                             {delta.bytes, (size_t)(end.byte - delta.bytes)}};
    ZSTD_outBuffer out = {frame, MAX_FRAME_BYTES};
    size_t status =
        ZSTD_CCtx_setPledgedSrcSize(zstd, 2 * BLOCK_LINES + parts[2].size + parts[3].size);
    // A flush gives each part an entropy code of its own.
    for (int i = 0; i < COUNT_OF(parts) && !ZSTD_isError(status); i++) {
        status = ZSTD_compressStream2(zstd, &out, &parts[i],
                                      i + 1 < COUNT_OF(parts) ? ZSTD_e_flush : ZSTD_e_end);
    }
    return ZSTD_isError(status) ? status : out.pos;
}

// False if the frame holds no block, or memory runs out.
static bool decompress_block(const uint8_t *frame, size_t size, TableBlock *block) {
    uint8_t delta[sizeof(DeltaBlock)];
    size_t delta_size = ZSTD_decompress(delta, sizeof delta, frame, size);
    if (ZSTD_isError(delta_size) || delta_size < 2 * BLOCK_LINES) {
        return false;
    }
    const uint8_t *words = delta + BLOCK_LINES;
    const uint8_t *mask = words + BLOCK_LINES;
    const uint8_t *byte = mask;
    for (int line = 0; line < BLOCK_LINES; line += WORD_BYTES) {
        Bitboard eight_lines;
        memcpy(&eight_lines, words + line, sizeof eight_lines);
        byte += bb_count(eight_lines);
    }
    if (byte > delta + delta_size) {
        return false;
    }
    for (int line = 0; line < BLOCK_LINES; line++) {
        memcpy(block->lines[line], reference_line(block, line, delta[line]), LINE_BYTES);
        Bitboard changed = 0;
        for (Bitboard left = words[line]; left;) {
            changed |= (Bitboard)*mask++ << WORD_BYTES * bb_pop(&left);
        }
        while (changed) {
            block->lines[line][bb_pop(&changed)] = *byte++;
        }
    }
    return byte == delta + delta_size;
}

TablePath table_path(const char *directory, const Ending *ending, Metric metric) {
    TablePath path;
    snprintf(path.text, sizeof path.text, "%s/%s%s", directory, ending_name(ending).text,
             TABLE_SUFFIXES[metric]);
    return path;
}

static void note_file(const char *file_name, EndingSet found[METRIC_COUNT]) {
    EndingName name = {""};
    size_t length = strcspn(file_name, ".");
    memcpy(name.text, file_name, length < sizeof name ? length : 0);
    Ending ending;
    if (!ending_read(name.text, &ending, &(Error){""}) ||
        strcmp(name.text, ending_name(&ending).text) != 0) {
        return;
    }
    for (Metric metric = 0; metric < metrics_of(&ending); metric++) {
        if (strcmp(file_name + length, TABLE_SUFFIXES[metric]) == 0) {
            ending_set_add(&found[metric], &ending);
        }
    }
}

void table_files_list(const char *directory, EndingSet found[METRIC_COUNT]) {
    memset(found, 0, METRIC_COUNT * sizeof *found);
    FolderListing *listing = folder_list(directory);
    for (const char *name; (name = folder_next(listing));) {
        note_file(name, found);
    }
    folder_close(listing);
}

static bool header_fits(const TableHeader *header, size_t size, const Ending *ending) {
    if (size < sizeof *header || header->entry_bytes < 1 ||
        header->entry_bytes > sizeof(TableEntry) ||
        header->block_count != table_block_count(ending, header->entry_bytes) ||
        size != table_header_size(header->block_count) ||
        memcmp(header->name.text, ending_name(ending).text, sizeof header->name) != 0) {
        return false;
    }
    for (size_t block = 1; block < header->block_count; block++) {
        if (header->blocks[block].end < header->blocks[block - 1].end) {
            return false;
        }
    }
    return true;
}

static bool read_header(TableFile *file, FILE *stream, const Ending *ending, Metric metric,
                        Error *error) {
    // Room for any ending's header lets a misnamed file be told from a corrupt one.
    Ending largest = {MAX_TABLE_MEN, {PAWN}};
    size_t capacity = table_header_size(table_block_count(&largest, sizeof(TableEntry)));
    file->header = malloc(capacity);
    if (!file->header) {
        return FAIL_MEMORY(error);
    }
    size_t size = 0;
    if (!sealed_expect_block(stream, &TABLE_KINDS[metric], file->header, capacity, &size, error)) {
        return false;
    }
    if (!header_fits(file->header, size, ending)) {
        return FAIL(error, "this is no table of %s", ending_name(ending).text);
    }
    // Over a thousand tables may stay open, and most headers are far smaller than that room.
    TableHeader *fitted = realloc(file->header, size);
    file->header = fitted ? fitted : file->header;
    return true;
}

static bool map_frames(TableFile *file, FILE *stream, Error *error) {
    int64_t start = file_offset(stream);
    if (start < 0 || !pages_map_stream(&file->map, stream)) {
        return FAIL(error, "%m");
    }
    file->frames_start = (size_t)start;
    uint64_t size = (uint64_t)start + file->header->blocks[file->header->block_count - 1].end;
    return file->map.size == size ||
           FAIL(error, "the table is %s",
                file->map.size < size ? "cut short" : "corrupt: it is too long");
}

bool table_file_open(TableFile *file, const char *directory, const Ending *ending, Metric metric,
                     Error *error) {
    TablePath path = table_path(directory, ending, metric);
    FILE *stream = file_open(path.text);
    if (!stream) {
        return errno == ENOENT
                   ? FAIL(error, "%s: the table is missing; \"tremolo tables build\" makes it",
                          path.text)
                   : FAIL_SYSTEM(error, path.text);
    }
    *file = (TableFile){strdup(path.text)};
    bool is_open = (file->path || FAIL_MEMORY(error)) &&
                   read_header(file, stream, ending, metric, error) &&
                   map_frames(file, stream, error);
    fclose(stream);
    if (!is_open) {
        table_file_close(file);
    }
    return is_open || FAIL_AT(error, "%s", path.text);
}

void table_file_close(TableFile *file) {
    pages_unmap(&file->map);
    free(file->header);
    free(file->path);
}

static const uint8_t *checked_frame(const TableFile *file, size_t block, size_t *size,
                                    Error *error) {
    const BlockRecord *records = file->header->blocks;
    size_t start = block ? records[block - 1].end : 0;
    const uint8_t *frame = (const uint8_t *)file->map.bytes + file->frames_start + start;
    *size = records[block].end - start;
    if (table_frame_checksum(frame, *size) != records[block].checksum) {
        error_set(error, "%s: the table is corrupt: the checksum of block %zu is wrong", file->path,
                  block);
        return NULL;
    }
    return frame;
}

bool table_check(const char *directory, const Ending *ending, Metric metric, Error *error) {
    TableFile file;
    if (!table_file_open(&file, directory, ending, metric, error)) {
        return false;
    }
    bool is_intact = true;
    for (size_t block = 0, size; is_intact && block < file.header->block_count; block++) {
        is_intact = checked_frame(&file, block, &size, error) != NULL;
    }
    table_file_close(&file);
    return is_intact;
}

bool table_file_read(const TableFile *file, size_t block, TableBlock *bytes, Error *error) {
    size_t size;
    const uint8_t *frame = checked_frame(file, block, &size, error);
    return frame && (decompress_block(frame, size, bytes) ||
                     FAIL(error, "%s: cannot unpack block %zu", file->path, block));
}

static void narrow_entries(uint8_t *restrict narrow, const uint8_t *restrict wide, size_t count) {
    for (size_t i = 0; i < count; i++) {
        narrow[i] = entry_narrowed((TableEntry)(wide[2 * i] | wide[2 * i + 1] << 8));
    }
}

// Reads the entries from `first` up to `end`.
static bool read_narrowed(const TableFile *file, size_t first, size_t end, uint8_t *entries,
                          Error *error) {
    size_t entry_bytes = file->header->entry_bytes;
    size_t per_block = TABLE_BLOCK_BYTES / entry_bytes;
    for (size_t index = first, count; index < end; index += count) {
        TableBlock block;
        if (!table_file_read(file, index / per_block, &block, error)) {
            return false;
        }
        count = (size_t)min_int64((int64_t)(end - index), (int64_t)(per_block - index % per_block));
        const uint8_t *bytes = (const uint8_t *)&block + index % per_block * entry_bytes;
        if (entry_bytes == 1) {
            memcpy(entries + (index - first), bytes, count);
        } else {
            narrow_entries(entries + (index - first), bytes, count);
        }
    }
    return true;
}

GroupBytes *table_unpack(const char *directory, const Ending *ending, Metric metric, Color side,
                         Error *error) {
    TableFile file;
    if (!table_file_open(&file, directory, ending, metric, error)) {
        return NULL;
    }
    size_t count = index_groups(ending) * 64;
    void *entries = pages_new(count);
    bool is_read = entries ? read_narrowed(&file, side * count, (side + 1) * count, entries, error)
                           : FAIL_MEMORY(error);
    table_file_close(&file);
    if (!is_read) {
        pages_free(entries, count);
    }
    return is_read ? entries : NULL;
}

// Turns each of eight bits into a byte of 0 or 0xff.
static uint64_t bits_widened(uint8_t bits) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t apart = bits * ones & UINT64_C(0x8040201008040201);
    return ((apart + 0x7f * ones) >> 7 & ones) * 0xff;
}

typedef struct TableWriter {
    const RawTable *table;
    size_t groups;
    size_t next_wide;
    TableHeader *header;
    ZSTD_CCtx *zstd;
    uint8_t *frames;
    size_t capacity;
} TableWriter;

// These two write a group's entries in one byte each or in two, and the mask of the needed bytes.
static void write_narrow_group(TableWriter *writer, size_t group, uint8_t *bytes, uint8_t *needed) {
    Bitboard positions = writer->table->needed[group];
    memcpy(bytes, &writer->table->entries[group], sizeof(GroupBytes));
    for (int square = 0; square < 64; square += 8) {
        memcpy(needed + square, &(uint64_t){bits_widened((uint8_t)(positions >> square))}, 8);
    }
}

static void write_wide_group(TableWriter *writer, size_t group, uint8_t *bytes, uint8_t *needed) {
    const RawTable *table = writer->table;
    TableEntry entries[64];
    for (int square = 0; square < 64; square++) {
        entries[square] = table->entries[group].of[square];
    }
    for (; writer->next_wide < table->wide_count && table->wide[writer->next_wide].group == group;
         writer->next_wide++) {
        for (Bitboard positions = table->wide[writer->next_wide].positions; positions;) {
            entries[bb_pop(&positions)] = table->wide[writer->next_wide].entry;
        }
    }
    memcpy(bytes, entries, sizeof entries);
    for (Bitboard positions = table->needed[group]; positions;) {
        memset(needed + (size_t)bb_pop(&positions) * sizeof *entries, 0xff, sizeof *entries);
    }
}

static bool write_frame(TableWriter *writer, size_t number, Error *error) {
    TableBlock block = {0};
    TableBlock needed = {0};
    size_t entry_bytes = writer->header->entry_bytes;
    size_t group = number * BLOCK_LINES / entry_bytes;
    for (size_t start = 0; start < sizeof block && group < writer->groups;
         start += 64 * entry_bytes, group++) {
        (entry_bytes == 1 ? write_narrow_group : write_wide_group)(
            writer, group, (uint8_t *)&block + start, (uint8_t *)&needed + start);
    }
    size_t start = number ? writer->header->blocks[number - 1].end : 0;
    if (!ARRAY_RESERVE(writer->frames, writer->capacity, start + MAX_FRAME_BYTES)) {
        return FAIL_MEMORY(error);
    }
    uint8_t *frame = writer->frames + start;
    size_t size = compress_block(writer->zstd, &block, &needed, frame);
    if (ZSTD_isError(size)) {
        return FAIL(error, "cannot compress a table: %s", ZSTD_getErrorName(size));
    }
    writer->header->blocks[number] =
        (BlockRecord){(uint32_t)(start + size), table_frame_checksum(frame, size)};
    return true;
}

static bool write_file(TableWriter *writer, const char *directory, const Stop *stop, Error *error) {
    size_t blocks = writer->header->block_count;
    for (size_t block = 0; block < blocks; block++) {
        if (stop_is_due(stop)) {
            return true;
        }
        if (!write_frame(writer, block, error)) {
            return false;
        }
    }
    const RawTable *table = writer->table;
    return sealed_save_with_tail(table_path(directory, &table->ending, table->metric).text,
                                 &TABLE_KINDS[table->metric], writer->header,
                                 table_header_size(blocks), writer->frames,
                                 writer->header->blocks[blocks - 1].end, error);
}

static int compare_groups(const void *first, const void *second) {
    const WideEntries *a = first;
    const WideEntries *b = second;
    return (a->group > b->group) - (a->group < b->group);
}

// Sorts the wide entries by group, and drops those that no probe reads.
static void sort_wide_entries(RawTable *table, size_t groups) {
    size_t kept = 0;
    for (size_t i = 0; i < table->wide_count; i++) {
        WideEntries wide = table->wide[i];
        table->wide[kept] = wide;
        kept += wide.group < groups && (wide.positions & table->needed[wide.group]);
    }
    table->wide_count = kept;
    if (kept) {
        qsort(table->wide, kept, sizeof *table->wide, compare_groups);
    }
}

bool raw_table_save(RawTable *table, const char *directory, const Stop *stop, Error *error) {
    const Ending *ending = &table->ending;
    TableWriter writer = {table, table_entries(ending) / 64, .zstd = ZSTD_createCCtx()};
    sort_wide_entries(table, writer.groups);
    size_t entry_bytes = table->wide_count ? 2 : 1;
    size_t blocks = table_block_count(ending, entry_bytes);
    writer.header = malloc(table_header_size(blocks));
    bool is_done = (writer.header && writer.zstd) || FAIL_MEMORY(error);
    if (is_done) {
        *writer.header =
            (TableHeader){ending_name(ending), (uint32_t)entry_bytes, (uint32_t)blocks};
        is_done = write_file(&writer, directory, stop, error);
    }
    ZSTD_freeCCtx(writer.zstd);
    free(writer.frames);
    free(writer.header);
    return is_done;
}
