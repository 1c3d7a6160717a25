// Packs a block of a table. Its bytes are cut into lines of 64, each told as an earlier line and
// the bytes that differ from it, and zstd compresses that.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <zstd.h>

enum {
    TABLE_BLOCK_BYTES = 1 << 16,
    LINE_BYTES = 64,
    BLOCK_LINES = TABLE_BLOCK_BYTES / LINE_BYTES,
    MAX_FRAME_BYTES = 2 * TABLE_BLOCK_BYTES,
};

typedef struct TableBlock {
    uint8_t lines[BLOCK_LINES][LINE_BYTES];
} TableBlock;

// Writes a frame, and returns its size or zstd's error. Only the bytes that are 0xff in `needed`
// are kept: the others are changed to whatever costs least.
size_t block_pack(ZSTD_CCtx *zstd, TableBlock *block, const TableBlock *needed, uint8_t *frame);

// False if the frame holds no block, or memory runs out.
bool block_unpack(const uint8_t *frame, size_t size, TableBlock *block);
