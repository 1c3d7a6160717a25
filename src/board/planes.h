// Converts a Position's mailbox, a byte a square, into piece bitboards, 64 squares at a time.
#pragma once

#include <stddef.h>
#include <string.h>

#include "base/simd.h"
#include "core/piece.h"

// One bitboard for each colour and for each way of moving.
typedef struct Planes {
    uint64_t colors[2];
    uint64_t pawns;
    uint64_t knights;
    uint64_t diagonal; // bishops and queens
    uint64_t straight; // rooks and queens
    uint64_t kings;
} Planes;

#ifdef SIMD_AVX2
// One bit of each square's byte.
static inline uint64_t planes_gather(const Piece *squares, size_t stride, int bit) {
    int64_t runs[8];
    for (size_t run = 0; run < 8; run++) {
        memcpy(&runs[run], squares + run * stride, sizeof runs[run]);
    }
    __m256i low = _mm256_setr_epi64x(runs[0], runs[1], runs[2], runs[3]);
    __m256i high = _mm256_setr_epi64x(runs[4], runs[5], runs[6], runs[7]);
    return (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(low, 7 - bit)) |
           (uint64_t)_mm256_movemask_epi8(_mm256_slli_epi16(high, 7 - bit)) << 32;
}
#else
static inline uint64_t planes_gather(const Piece *squares, size_t stride, int bit) {
    uint64_t bits = 0;
    for (size_t run = 0; run < 8; run++) {
        uint64_t bytes;
        memcpy(&bytes, squares + run * stride, sizeof bytes);
        // The multiplication gathers one bit of each byte, little-endian, in the top byte.
        uint64_t spread = (bytes >> bit) & 0x0101010101010101U;
        bits |= (spread * 0x0102040810204080U) >> 56 << (8 * run);
    }
    return bits;
}
#endif

// Reads eight runs of eight squares, which begin `stride` squares apart.
static inline Planes planes_read(const Piece *squares, size_t stride) {
    uint64_t bits[4];
    for (int bit = 0; bit < 4; bit++) {
        bits[bit] = planes_gather(squares, stride, bit);
    }
    _Static_assert(PAWN == 1 && KNIGHT == 2 && BISHOP == 3 && ROOK == 4 && QUEEN == 5 && KING == 6,
                   "the bitboards below are derived from the bits of Role");
    return (Planes){
        .colors = {(bits[0] | bits[1] | bits[2]) & ~bits[3], bits[3]},
        .pawns = bits[0] & ~bits[1] & ~bits[2],
        .knights = bits[1] & ~bits[0] & ~bits[2],
        .diagonal = bits[0] & (bits[1] | bits[2]),
        .straight = bits[2] & ~bits[1],
        .kings = bits[1] & bits[2],
    };
}
