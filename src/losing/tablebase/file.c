// A block is compressed in two steps. Delta coding replaces each line of 64 bytes by a reference to
// a similar earlier line of the block and the bytes that differ from it, and zstd compresses the
// result. Entries that no probe reads are "don't care" values: they take the reference's bytes, and
// so cost nothing.
#include "losing/tablebase/file.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/array.h"

const SealedKind TABLE_KIND = {"TRMTABLE", 1, "table"};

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

TablePath table_path(const char *directory, const Ending *ending) {
    TablePath path;
    snprintf(path.text, sizeof path.text, "%s/%s" TABLE_SUFFIX, directory,
             ending_name(ending).text);
    return path;
}

bool table_file_exists(const char *directory, const Ending *ending) {
    return access(table_path(directory, ending).text, F_OK) == 0;
}

static bool header_fits(const TableHeader *header, size_t size, const Ending *ending) {
    if (size < sizeof *header || header->entry_bytes < 1 ||
        header->entry_bytes > sizeof(DtzEntry) ||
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

static bool read_header(TableFile *file, FILE *stream, const Ending *ending, Error *error) {
    // Room for any ending's header lets a misnamed file be told from a corrupt one.
    Ending largest = {MAX_TABLEBASE_MEN, {PAWN}};
    size_t capacity = table_header_size(table_block_count(&largest, sizeof(DtzEntry)));
    file->header = malloc(capacity);
    if (!file->header) {
        return FAIL_MEMORY(error);
    }
    size_t size = 0;
    return sealed_expect_block(stream, &TABLE_KIND, file->header, capacity, &size, error) &&
           (header_fits(file->header, size, ending) ||
            FAIL(error, "this is no table of %s", ending_name(ending).text));
}

static bool map_frames(TableFile *file, FILE *stream, Error *error) {
    struct stat status;
    long start = ftell(stream);
    if (start < 0 || fstat(fileno(stream), &status) != 0) {
        return FAIL(error, "%m");
    }
    file->frames_start = (size_t)start;
    file->size = file->frames_start + file->header->blocks[file->header->block_count - 1].end;
    if ((size_t)status.st_size != file->size) {
        return FAIL(error, "the table is %s",
                    (size_t)status.st_size < file->size ? "cut short" : "corrupt: it is too long");
    }
    void *mapping = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
    file->mapping = mapping == MAP_FAILED ? NULL : mapping;
    return file->mapping || FAIL(error, "%m");
}

bool table_file_open(TableFile *file, const char *directory, const Ending *ending, Error *error) {
    TablePath path = table_path(directory, ending);
    FILE *stream = fopen(path.text, "rbe");
    if (!stream) {
        return errno == ENOENT
                   ? FAIL(error, "%s: the table is missing; \"tremolo tables build\" makes it",
                          path.text)
                   : FAIL_SYSTEM(error, path.text);
    }
    *file = (TableFile){strdup(path.text)};
    bool is_open = (file->path || FAIL_MEMORY(error)) && read_header(file, stream, ending, error) &&
                   map_frames(file, stream, error);
    fclose(stream);
    if (!is_open) {
        table_file_close(file);
    }
    return is_open || FAIL_AT(error, "%s", path.text);
}

void table_file_close(TableFile *file) {
    if (file->mapping) {
        munmap(file->mapping, file->size);
    }
    free(file->header);
    free(file->path);
}

static const uint8_t *checked_frame(const TableFile *file, size_t block, size_t *size,
                                    Error *error) {
    const BlockRecord *records = file->header->blocks;
    size_t start = block ? records[block - 1].end : 0;
    const uint8_t *frame = file->mapping + file->frames_start + start;
    *size = records[block].end - start;
    if (table_frame_checksum(frame, *size) != records[block].checksum) {
        error_set(error, "%s: the table is corrupt: the checksum of block %zu is wrong", file->path,
                  block);
        return NULL;
    }
    return frame;
}

bool table_check(const char *directory, const Ending *ending, Error *error) {
    TableFile file;
    if (!table_file_open(&file, directory, ending, error)) {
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

static size_t entry_bytes_of(const RawTable *table, size_t groups) {
    DtzEntry bits = 0;
    for (size_t group = 0; group < groups; group++) {
        for (int square = 0; table->needed[group] && square < 64; square++) {
            bits |= table->entries[group][square];
        }
    }
    return bits > UINT8_MAX ? 2 : 1;
}

// Turns each of eight bits into a byte of 0 or 0xff.
static uint64_t bits_widened(uint8_t bits) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t apart = bits * ones & UINT64_C(0x8040201008040201);
    return ((apart + 0x7f * ones) >> 7 & ones) * 0xff;
}

// These two write a group's entries in one byte each or in two, and the mask of the needed bytes.
static void write_narrow_group(const DtzEntry *restrict entries, Bitboard positions,
                               uint8_t *restrict bytes, uint8_t *restrict needed) {
    for (int square = 0; square < 64; square++) {
        bytes[square] = (uint8_t)entries[square];
    }
    for (int square = 0; square < 64; square += 8) {
        memcpy(needed + square, &(uint64_t){bits_widened((uint8_t)(positions >> square))}, 8);
    }
}

static void write_wide_group(const DtzEntry *entries, Bitboard positions, uint8_t *bytes,
                             uint8_t *needed) {
    memcpy(bytes, entries, 64 * sizeof *entries);
    while (positions) {
        memset(needed + (size_t)bb_pop(&positions) * sizeof *entries, 0xff, sizeof *entries);
    }
}

static size_t write_frame(const RawTable *table, size_t number, size_t entry_bytes, ZSTD_CCtx *zstd,
                          uint8_t *frame) {
    TableBlock block = {0};
    TableBlock needed = {0};
    size_t groups = table_entries(&table->ending) / 64;
    size_t group = number * BLOCK_LINES / entry_bytes;
    for (size_t start = 0; start < sizeof block && group < groups;
         start += 64 * entry_bytes, group++) {
        (entry_bytes == 1 ? write_narrow_group : write_wide_group)(
            table->entries[group], table->needed[group], (uint8_t *)&block + start,
            (uint8_t *)&needed + start);
    }
    return compress_block(zstd, &block, &needed, frame);
}

static bool write_frames(const RawTable *table, ZSTD_CCtx *zstd, TableHeader *header,
                         uint8_t *frames, Error *error) {
    size_t end = 0;
    for (size_t block = 0; block < header->block_count; block++) {
        size_t size = write_frame(table, block, header->entry_bytes, zstd, frames + end);
        if (ZSTD_isError(size)) {
            return FAIL(error, "cannot compress a table: %s", ZSTD_getErrorName(size));
        }
        header->blocks[block] =
            (BlockRecord){(uint32_t)(end + size), table_frame_checksum(frames + end, size)};
        end += size;
    }
    return true;
}

bool raw_table_save(const RawTable *table, const char *directory, Error *error) {
    const Ending *ending = &table->ending;
    size_t entry_bytes = entry_bytes_of(table, table_entries(ending) / 64);
    size_t blocks = table_block_count(ending, entry_bytes);
    TableHeader *header = malloc(table_header_size(blocks));
    uint8_t *frames = malloc(blocks * MAX_FRAME_BYTES);
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    bool is_saved = (header && frames && zstd) || FAIL_MEMORY(error);
    if (is_saved) {
        *header = (TableHeader){ending_name(ending), (uint32_t)entry_bytes, (uint32_t)blocks};
        is_saved = write_frames(table, zstd, header, frames, error) &&
                   sealed_save_with_tail(table_path(directory, ending).text, &TABLE_KIND, header,
                                         table_header_size(blocks), frames,
                                         header->blocks[blocks - 1].end, error);
    }
    ZSTD_freeCCtx(zstd);
    free(frames);
    free(header);
    return is_saved;
}
