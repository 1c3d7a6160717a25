// Sets of squares on a 16x16 board: bit n is Square n, so each rank is one 16-bit lane.
#pragma once

#include "base/simd.h"
#include "board/direction.h"
#include "core/move.h"

#ifdef SIMD_AVX2
#include "board/bits256_avx2.h"
#else
#include "board/bits256_portable.h"
#endif

#define BITS256_NONE ((Bits256){{0}})
#define BITS256_ALL BITS256_REPEAT(UINT64_MAX)

#define BITS256_REPEAT(word) ((Bits256){{word, word, word, word}})
#define BITS256_DARK BITS256_REPEAT(UINT64_C(0xaaaa5555aaaa5555))

// Walks through a set from its lowest square.
typedef struct SquareCursor {
    Bits256 set;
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

static inline bool bits256_has(const Bits256 *bits, Square square) {
    return bits->words[square >> 6] >> (square & 63) & 1;
}

static inline void bits256_add(Bits256 *bits, Square square) {
    bits->words[square >> 6] |= UINT64_C(1) << (square & 63);
}

static inline void bits256_remove(Bits256 *bits, Square square) {
    bits->words[square >> 6] &= ~(UINT64_C(1) << (square & 63));
}

ALWAYS_INLINE int bits256_count(Bits256 bits) {
    return __builtin_popcountll(bits.words[0]) + __builtin_popcountll(bits.words[1]) +
           __builtin_popcountll(bits.words[2]) + __builtin_popcountll(bits.words[3]);
}

ALWAYS_INLINE bool bits256_meet(Bits256 a, Bits256 b) {
    return bits256_any(bits256_and(a, b));
}

ALWAYS_INLINE Bits256 bits256_not(Bits256 bits) {
    return bits256_without(BITS256_ALL, bits);
}

ALWAYS_INLINE Bits256 bits256_shift(Bits256 bits, Step step) {
    return bits256_shift_files(bits256_shift_ranks(bits, step.ranks), step.files);
}

// What sliders attack along one line, the first piece in the way included (a Kogge-Stone fill).
ALWAYS_INLINE Bits256 bits256_slide(Bits256 sliders, Bits256 empty, Step step) {
#pragma GCC unroll 4
    for (int doubling = 0; doubling < 4; doubling++) {
        Step leap = step_times(step, 1 << doubling);
        sliders = bits256_or(sliders, bits256_and(empty, bits256_shift(sliders, leap)));
        empty = bits256_and(empty, bits256_shift(empty, leap));
    }
    return bits256_shift(sliders, step);
}

ALWAYS_INLINE Bits256 bits256_beside(Bits256 bits, int files) {
    return bits256_or(bits256_shift_files(bits, files), bits256_shift_files(bits, -files));
}

ALWAYS_INLINE Bits256 bits256_above_and_below(Bits256 bits, int ranks) {
    return bits256_or(bits256_shift_ranks(bits, ranks), bits256_shift_ranks(bits, -ranks));
}

ALWAYS_INLINE Bits256 knights256_attacks(Bits256 knights) {
    return bits256_or(bits256_above_and_below(bits256_beside(knights, 1), 2),
                      bits256_above_and_below(bits256_beside(knights, 2), 1));
}

// The squares of a set and their neighbours.
ALWAYS_INLINE Bits256 bits256_grow(Bits256 bits) {
    Bits256 wide = bits256_or(bits, bits256_beside(bits, 1));
    return bits256_or(wide, bits256_above_and_below(wide, 1));
}

ALWAYS_INLINE Bits256 pawns256_advance(Bits256 pawns, Color color) {
    return color == WHITE ? bits256_shift_ranks(pawns, 1) : bits256_shift_ranks(pawns, -1);
}

ALWAYS_INLINE Bits256 pawns256_attacks(Bits256 pawns, Color color) {
    return bits256_beside(pawns256_advance(pawns, color), 1);
}

ALWAYS_INLINE Bits256 rank256(int rank) {
    uint64_t lane = UINT64_C(0xffff) << 16 * (rank % 4);
    return (Bits256){{rank / 4 == 0 ? lane : 0, rank / 4 == 1 ? lane : 0, rank / 4 == 2 ? lane : 0,
                      rank / 4 == 3 ? lane : 0}};
}
