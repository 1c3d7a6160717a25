#include "losing/tablebase/draft.h"

#include "losing/tablebase/file.h"

static size_t cell_bytes_of(const Draft *draft, size_t rows) {
    Cell bits = 0;
    for (size_t row = 0; row < rows; row++) {
        for (int place = 0; draft->needed[row] && place < 64; place++) {
            bits |= draft->cells[row][place];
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

static void spell_narrow_row(const Cell *restrict cells, Bitboard places, uint8_t *restrict bytes,
                             uint8_t *restrict needed) {
    for (int place = 0; place < 64; place++) {
        bytes[place] = (uint8_t)cells[place];
    }
    for (int place = 0; place < 64; place += 8) {
        memcpy(needed + place, &(uint64_t){bits_widened((uint8_t)(places >> place))}, 8);
    }
}

static void spell_wide_row(const Cell *cells, Bitboard places, uint8_t *bytes, uint8_t *needed) {
    memcpy(bytes, cells, 64 * sizeof *cells);
    while (places) {
        memset(needed + (size_t)bb_pop(&places) * sizeof *cells, 0xff, sizeof *cells);
    }
}

static size_t pack_block(const Draft *draft, size_t number, size_t cell_bytes, ZSTD_CCtx *zstd,
                         uint8_t *frame) {
    TableBlock block = {0};
    TableBlock needed = {0};
    size_t rows = table_cells(&draft->ending) / 64;
    size_t row = number * BLOCK_LINES / cell_bytes;
    for (size_t start = 0; start < sizeof block && row < rows; start += 64 * cell_bytes, row++) {
        (cell_bytes == 1 ? spell_narrow_row : spell_wide_row)(draft->cells[row], draft->needed[row],
                                                              (uint8_t *)&block + start,
                                                              (uint8_t *)&needed + start);
    }
    return block_pack(zstd, &block, &needed, frame);
}

static bool compress_blocks(const Draft *draft, ZSTD_CCtx *zstd, TableHeader *header,
                            uint8_t *frames, Error *error) {
    size_t end = 0;
    for (size_t block = 0; block < header->block_count; block++) {
        size_t size = pack_block(draft, block, header->cell_bytes, zstd, frames + end);
        if (ZSTD_isError(size)) {
            return FAIL(error, "cannot compress a table: %s", ZSTD_getErrorName(size));
        }
        header->blocks[block] =
            (BlockEntry){(uint32_t)(end + size), table_frame_checksum(frames + end, size)};
        end += size;
    }
    return true;
}

bool draft_save(const Draft *draft, const char *directory, Error *error) {
    const Ending *ending = &draft->ending;
    size_t cell_bytes = cell_bytes_of(draft, table_cells(ending) / 64);
    size_t blocks = table_block_count(ending, cell_bytes);
    TableHeader *header = malloc(table_header_size(blocks));
    uint8_t *frames = malloc(blocks * MAX_FRAME_BYTES);
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    bool is_saved = (header && frames && zstd) || FAIL_MEMORY(error);
    if (is_saved) {
        *header = (TableHeader){ending_name(ending), (uint32_t)cell_bytes, (uint32_t)blocks};
        is_saved = compress_blocks(draft, zstd, header, frames, error) &&
                   sealed_save_with_tail(table_path(directory, ending).text, &TABLE_KIND, header,
                                         table_header_size(blocks), frames,
                                         header->blocks[blocks - 1].end, error);
    }
    ZSTD_freeCCtx(zstd);
    free(frames);
    free(header);
    return is_saved;
}
