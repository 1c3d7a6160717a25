#include "losing/tablebase/block.h"

#include <string.h>

#include "base/array.h"
#include "board/bitboard.h"

enum { GROUP_BYTES = 8, LINE_GROUPS = LINE_BYTES / GROUP_BYTES };

// How many lines back a model may lie: mostly, where one man stands a step or two away.
static const int DISTANCES[] = {1, 8, 64, 2, 7, 9, 16, 512, 3, 128, 63, 65, 56, 72, 4, 24};

// A frame holds these four in turn, without their unused ends.
typedef struct Differences {
    uint8_t models[BLOCK_LINES];              // indices into DISTANCES
    uint8_t groups[BLOCK_LINES];              // which groups of eight bytes differ
    uint8_t masks[BLOCK_LINES * LINE_GROUPS]; // which bytes, in each such group
    uint8_t bytes[TABLE_BLOCK_BYTES];
} Differences;

static const uint8_t *model_of(const TableBlock *block, int line, int model) {
    static const uint8_t ZEROES[LINE_BYTES];
    int distance = DISTANCES[model % COUNT_OF(DISTANCES)];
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

// The last line's model wins a tie, as a repeated choice compresses best.
static int choose_model(const TableBlock *block, int line, const uint8_t *needed, int best) {
    int fewest = count_differences(block->lines[line], model_of(block, line, best), needed);
    for (int model = 0; fewest > 0 && model < COUNT_OF(DISTANCES); model++) {
        int count = count_differences(block->lines[line], model_of(block, line, model), needed);
        best = count < fewest ? model : best;
        fewest = count < fewest ? count : fewest;
    }
    return best;
}

typedef struct Cursor {
    uint8_t *mask;
    uint8_t *byte;
} Cursor;

// Returns the groups that differ.
static uint8_t tell_line(uint8_t *restrict line, const uint8_t *restrict model,
                         const uint8_t *restrict needed, Cursor *cursor) {
    for (int i = 0; i < LINE_BYTES; i++) {
        line[i] = (uint8_t)((line[i] & needed[i]) | (model[i] & ~needed[i]));
    }
    unsigned groups = 0;
    for (int start = 0; start < LINE_BYTES; start += GROUP_BYTES) {
        if (memcmp(line + start, model + start, GROUP_BYTES) != 0) {
            unsigned mask = 0;
            for (int i = 0; i < GROUP_BYTES; i++) {
                unsigned differs = line[start + i] != model[start + i];
                mask |= differs << i;
                *cursor->byte = line[start + i];
                cursor->byte += differs;
            }
            *cursor->mask++ = (uint8_t)mask;
            groups |= 1U << start / GROUP_BYTES;
        }
    }
    return (uint8_t)groups;
}

size_t block_pack(ZSTD_CCtx *zstd, TableBlock *block, const TableBlock *needed, uint8_t *frame) {
    Differences told;
    Cursor end = {told.masks, told.bytes};
    for (int line = 0, model = 0; line < BLOCK_LINES; line++) {
        model = choose_model(block, line, needed->lines[line], model);
        told.models[line] = (uint8_t)model;
        told.groups[line] =
            tell_line(block->lines[line], model_of(block, line, model), needed->lines[line], &end);
    }
    ZSTD_inBuffer parts[] = {{told.models, BLOCK_LINES},
                             {told.groups, BLOCK_LINES},
                             {told.masks, (size_t)(end.mask - told.masks)},
                             {told.bytes, (size_t)(end.byte - told.bytes)}};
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

bool block_unpack(const uint8_t *frame, size_t size, TableBlock *block) {
    uint8_t told[sizeof(Differences)];
    size_t told_size = ZSTD_decompress(told, sizeof told, frame, size);
    if (ZSTD_isError(told_size) || told_size < 2 * BLOCK_LINES) {
        return false;
    }
    const uint8_t *groups = told + BLOCK_LINES;
    const uint8_t *mask = groups + BLOCK_LINES;
    const uint8_t *byte = mask;
    for (int line = 0; line < BLOCK_LINES; line += GROUP_BYTES) {
        Bitboard eight_lines;
        memcpy(&eight_lines, groups + line, sizeof eight_lines);
        byte += bb_count(eight_lines);
    }
    if (byte > told + told_size) {
        return false;
    }
    for (int line = 0; line < BLOCK_LINES; line++) {
        memcpy(block->lines[line], model_of(block, line, told[line]), LINE_BYTES);
        Bitboard places = 0;
        for (Bitboard left = groups[line]; left;) {
            places |= (Bitboard)*mask++ << GROUP_BYTES * bb_pop(&left);
        }
        while (places) {
            block->lines[line][bb_pop(&places)] = *byte++;
        }
    }
    return byte == told + told_size;
}
