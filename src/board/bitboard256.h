// Sets of squares on a 16x16 board: bit n is Square n, so each rank is one 16-bit lane.
#pragma once

#include "base/simd.h"
#include "board/direction.h"
#include "core/move.h"

#ifdef SIMD_AVX2
#include "board/bitboard256_avx2.h"
#else
#include "board/bitboard256_portable.h"
#endif

#define BB256_NONE ((Bitboard256){{0}})
#define BB256_ALL BB256_REPEAT(UINT64_MAX)

#define BB256_REPEAT(word) ((Bitboard256){{word, word, word, word}})
#define BB256_DARK BB256_REPEAT(UINT64_C(0xaaaa5555aaaa5555))

// Walks through a set from its lowest square.
typedef struct SquareCursor {
    Bitboard256 set;
    uint64_t bits;
    int word;
} SquareCursor;

ALWAYS_INLINE bool square_cursor_next(SquareCursor *cursor, Square *square) {
    while (!cursor->bits) {
        if (++cursor->word == 4) {
            return false;
        }
        cursor->bits = cursor->set.words[cursor->word];
    }
    *square = 64 * cursor->word + __builtin_ctzll(cursor->bits);
    cursor->bits &= cursor->bits - 1;
    return true;
}

// The body may use `continue` and `return`, but not `break`.
#define FOR_EACH_SQUARE(name, bits)                                                                \
    for (SquareCursor name##_cursor = {bits, 0, -1}; name##_cursor.word < 0;)                      \
        for (Square(name); square_cursor_next(&name##_cursor, &(name));)

static inline bool bb256_has(const Bitboard256 *bits, Square square) {
    return bits->words[square >> 6] >> (square & 63) & 1;
}

static inline void bb256_add(Bitboard256 *bits, Square square) {
    bits->words[square >> 6] |= UINT64_C(1) << (square & 63);
}

static inline void bb256_remove(Bitboard256 *bits, Square square) {
    bits->words[square >> 6] &= ~(UINT64_C(1) << (square & 63));
}

ALWAYS_INLINE int bb256_count(Bitboard256 bits) {
    return __builtin_popcountll(bits.words[0]) + __builtin_popcountll(bits.words[1]) +
           __builtin_popcountll(bits.words[2]) + __builtin_popcountll(bits.words[3]);
}

ALWAYS_INLINE bool bb256_meet(Bitboard256 a, Bitboard256 b) {
    return bb256_any(bb256_and(a, b));
}

ALWAYS_INLINE Bitboard256 bb256_not(Bitboard256 bits) {
    return bb256_without(BB256_ALL, bits);
}

ALWAYS_INLINE Bitboard256 bb256_shift(Bitboard256 bits, Step step) {
    return bb256_shift_files(bb256_shift_ranks(bits, step.ranks), step.files);
}

// What sliders attack along one line, the first piece in the way included (a Kogge-Stone fill).
ALWAYS_INLINE Bitboard256 bb256_slide(Bitboard256 sliders, Bitboard256 empty, Step step) {
#pragma GCC unroll 4
    for (int doubling = 0; doubling < 4; doubling++) {
        Step leap = step_times(step, 1 << doubling);
        sliders = bb256_or(sliders, bb256_and(empty, bb256_shift(sliders, leap)));
        empty = bb256_and(empty, bb256_shift(empty, leap));
    }
    return bb256_shift(sliders, step);
}

ALWAYS_INLINE Bitboard256 bb256_beside(Bitboard256 bits, int files) {
    return bb256_or(bb256_shift_files(bits, files), bb256_shift_files(bits, -files));
}

ALWAYS_INLINE Bitboard256 bb256_above_and_below(Bitboard256 bits, int ranks) {
    return bb256_or(bb256_shift_ranks(bits, ranks), bb256_shift_ranks(bits, -ranks));
}

ALWAYS_INLINE Bitboard256 knights256_attacks(Bitboard256 knights) {
    return bb256_or(bb256_above_and_below(bb256_beside(knights, 1), 2),
                    bb256_above_and_below(bb256_beside(knights, 2), 1));
}

// The squares of a set and their neighbours.
ALWAYS_INLINE Bitboard256 bb256_grow(Bitboard256 bits) {
    Bitboard256 wide = bb256_or(bits, bb256_beside(bits, 1));
    return bb256_or(wide, bb256_above_and_below(wide, 1));
}

ALWAYS_INLINE Bitboard256 pawns256_advance(Bitboard256 pawns, Color color) {
    return color == WHITE ? bb256_shift_ranks(pawns, 1) : bb256_shift_ranks(pawns, -1);
}

ALWAYS_INLINE Bitboard256 pawns256_attacks(Bitboard256 pawns, Color color) {
    return bb256_beside(pawns256_advance(pawns, color), 1);
}

ALWAYS_INLINE Bitboard256 rank256(int rank) {
    uint64_t lane = UINT64_C(0xffff) << 16 * (rank % 4);
    return (Bitboard256){{rank / 4 == 0 ? lane : 0, rank / 4 == 1 ? lane : 0,
                          rank / 4 == 2 ? lane : 0, rank / 4 == 3 ? lane : 0}};
}
