// Bitboards for a 16x16 board: bit n is Square n, so each rank is one 16-bit lane, and with AVX2
// the whole board is one register. The primitives come first, in plain C with their contracts and
// then again in WebAssembly's SIMD and in AVX2. All the rest is written once on top of them.
#pragma once

#include "board/bitboard.h"

#define FOR_EACH_WORD(name) _Pragma("GCC unroll 4") for (int(name) = 0; (name) < 4; (name)++)

#if !defined(SIMD_AVX2) && !defined(SIMD_WASM)

typedef union Bitboard256 {
    uint64_t words[4];
} Bitboard256;

ALWAYS_INLINE Bitboard256 bb256_and(Bitboard256 a, Bitboard256 b) {
    FOR_EACH_WORD(i) {
        a.words[i] &= b.words[i];
    }
    return a;
}

ALWAYS_INLINE Bitboard256 bb256_or(Bitboard256 a, Bitboard256 b) {
    FOR_EACH_WORD(i) {
        a.words[i] |= b.words[i];
    }
    return a;
}

ALWAYS_INLINE Bitboard256 bb256_without(Bitboard256 a, Bitboard256 b) {
    FOR_EACH_WORD(i) {
        a.words[i] &= ~b.words[i];
    }
    return a;
}

ALWAYS_INLINE bool bb256_any(Bitboard256 bits) {
    return (bits.words[0] | bits.words[1] | bits.words[2] | bits.words[3]) != 0;
}

ALWAYS_INLINE Bitboard256 bb256_shift_files(Bitboard256 bits, int files) {
    unsigned lane = (files >= 0 ? 0xffffU << files : 0xffffU >> -files) & 0xffffU;
    uint64_t landings = lane * UINT64_C(0x0001000100010001);
    FOR_EACH_WORD(i) {
        bits.words[i] = (files >= 0 ? bits.words[i] << files : bits.words[i] >> -files) & landings;
    }
    return bits;
}

ALWAYS_INLINE uint64_t bb256_word_or_zero(Bitboard256 bits, int index) {
    return index >= 0 && index < 4 ? bits.words[index] : 0;
}

// Moves every square up by 0, 1, 2, 4 or 8 ranks, or down by as many.
ALWAYS_INLINE Bitboard256 bb256_shift_ranks(Bitboard256 bits, int ranks) {
    int rest = 16 * (ranks & 3);
    int words = (16 * ranks - rest) / 64;
    Bitboard256 moved;
    FOR_EACH_WORD(i) {
        uint64_t carry = rest ? bb256_word_or_zero(bits, i - words - 1) >> (64 - rest) : 0;
        moved.words[i] = bb256_word_or_zero(bits, i - words) << rest | carry;
    }
    return moved;
}

#elif defined(SIMD_WASM)

#include <wasm_simd128.h>

typedef uint16_t EightRanks __attribute__((vector_size(16), aligned(8)));

typedef union Bitboard256 {
    uint64_t words[4];
    EightRanks halves[2];
} Bitboard256;

ALWAYS_INLINE Bitboard256 bb256_from(EightRanks low, EightRanks high) {
    return (Bitboard256){.halves = {low, high}};
}

ALWAYS_INLINE Bitboard256 bb256_and(Bitboard256 a, Bitboard256 b) {
    return bb256_from(a.halves[0] & b.halves[0], a.halves[1] & b.halves[1]);
}

ALWAYS_INLINE Bitboard256 bb256_or(Bitboard256 a, Bitboard256 b) {
    return bb256_from(a.halves[0] | b.halves[0], a.halves[1] | b.halves[1]);
}

ALWAYS_INLINE Bitboard256 bb256_without(Bitboard256 a, Bitboard256 b) {
    return bb256_from(a.halves[0] & ~b.halves[0], a.halves[1] & ~b.halves[1]);
}

ALWAYS_INLINE bool bb256_any(Bitboard256 bits) {
    return wasm_v128_any_true((v128_t)(bits.halves[0] | bits.halves[1]));
}

ALWAYS_INLINE Bitboard256 bb256_shift_files(Bitboard256 bits, int files) {
    return files >= 0 ? bb256_from(bits.halves[0] << files, bits.halves[1] << files)
                      : bb256_from(bits.halves[0] >> -files, bits.halves[1] >> -files);
}

// Eight ranks out of sixteen, from rank n on. The builtin keeps the compiler from rewriting the
// shuffle, which a browser maps to one instruction only in this form.
#define RANKS_FROM(low, high, n)                                                                   \
    ((EightRanks)wasm_i16x8_shuffle((v128_t)(low), (v128_t)(high), n, (n) + 1, (n) + 2, (n) + 3,   \
                                    (n) + 4, (n) + 5, (n) + 6, (n) + 7))

ALWAYS_INLINE EightRanks ranks_from(EightRanks low, EightRanks high, int first) {
    switch (first) {
    case 1:
        return RANKS_FROM(low, high, 1);
    case 2:
        return RANKS_FROM(low, high, 2);
    case 4:
        return RANKS_FROM(low, high, 4);
    case 6:
        return RANKS_FROM(low, high, 6);
    case 7:
        return RANKS_FROM(low, high, 7);
    default:
        return first == 0 ? low : high;
    }
}

ALWAYS_INLINE Bitboard256 bb256_shift_ranks(Bitboard256 bits, int ranks) {
    EightRanks none = {0};
    EightRanks low = bits.halves[0];
    EightRanks high = bits.halves[1];
    return ranks > 0
               ? bb256_from(ranks_from(none, low, 8 - ranks), ranks_from(low, high, 8 - ranks))
               : bb256_from(ranks_from(low, high, -ranks), ranks_from(high, none, -ranks));
}

#else

// The vector is unaligned so that both paths lay out a board in the same way.
typedef union Bitboard256 {
    uint64_t words[4];
    __m256i_u vector;
} Bitboard256;

ALWAYS_INLINE Bitboard256 bb256_from(__m256i vector) {
    return (Bitboard256){.vector = vector};
}

ALWAYS_INLINE Bitboard256 bb256_and(Bitboard256 a, Bitboard256 b) {
    return bb256_from(_mm256_and_si256(a.vector, b.vector));
}

ALWAYS_INLINE Bitboard256 bb256_or(Bitboard256 a, Bitboard256 b) {
    return bb256_from(_mm256_or_si256(a.vector, b.vector));
}

ALWAYS_INLINE Bitboard256 bb256_without(Bitboard256 a, Bitboard256 b) {
    return bb256_from(_mm256_andnot_si256(b.vector, a.vector));
}

ALWAYS_INLINE bool bb256_any(Bitboard256 bits) {
    return !_mm256_testz_si256(bits.vector, bits.vector);
}

ALWAYS_INLINE unsigned bb256_used_words(Bitboard256 bits) {
    __m256i is_empty = _mm256_cmpeq_epi64(bits.vector, _mm256_setzero_si256());
    return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(is_empty)) ^ 15;
}

// One bit for each byte that holds a square.
ALWAYS_INLINE uint32_t bb256_used_bytes(Bitboard256 bits) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bits.vector, _mm256_setzero_si256()));
}

ALWAYS_INLINE uint32_t bb256_lane32(Bitboard256 bits, int lane) {
    __m256i moved = _mm256_permutevar8x32_epi32(bits.vector, _mm256_set1_epi32(lane));
    return (uint32_t)_mm256_cvtsi256_si32(moved);
}

ALWAYS_INLINE Square bb256_first(Bitboard256 bits) {
    uint32_t used = bb256_used_bytes(bits);
    if (!used) {
        return NO_SQUARE;
    }
    int lane = __builtin_ctz(used) / 4;
    return 32 * lane + __builtin_ctz(bb256_lane32(bits, lane));
}

ALWAYS_INLINE Square bb256_last(Bitboard256 bits) {
    uint32_t used = bb256_used_bytes(bits);
    if (!used) {
        return NO_SQUARE;
    }
    int lane = (31 - __builtin_clz(used)) / 4;
    return 32 * lane + 31 - __builtin_clz(bb256_lane32(bits, lane));
}

ALWAYS_INLINE Bitboard256 bb256_shift_files(Bitboard256 bits, int files) {
    if (files == 0) {
        return bits;
    }
    return bb256_from(files > 0 ? _mm256_slli_epi16(bits.vector, files)
                                : _mm256_srli_epi16(bits.vector, -files));
}

ALWAYS_INLINE Bitboard256 bb256_shift_ranks(Bitboard256 bits, int ranks) {
    __m256i up_eight = _mm256_permute2x128_si256(bits.vector, bits.vector, 0x08);
    __m256i down_eight = _mm256_permute2x128_si256(bits.vector, bits.vector, 0x81);
    switch (ranks) {
    case 1:
        return bb256_from(_mm256_alignr_epi8(bits.vector, up_eight, 14));
    case 2:
        return bb256_from(_mm256_alignr_epi8(bits.vector, up_eight, 12));
    case 4:
        return bb256_from(_mm256_alignr_epi8(bits.vector, up_eight, 8));
    case 8:
        return bb256_from(up_eight);
    case -1:
        return bb256_from(_mm256_alignr_epi8(down_eight, bits.vector, 2));
    case -2:
        return bb256_from(_mm256_alignr_epi8(down_eight, bits.vector, 4));
    case -4:
        return bb256_from(_mm256_alignr_epi8(down_eight, bits.vector, 8));
    case -8:
        return bb256_from(down_eight);
    default:
        return bits;
    }
}

#endif

#ifndef SIMD_AVX2

// Bit n says whether word n holds a square.
ALWAYS_INLINE unsigned bb256_used_words(Bitboard256 bits) {
    unsigned used = 0;
    FOR_EACH_WORD(i) {
        used |= (unsigned)(bits.words[i] != 0) << i;
    }
    return used;
}

// The lowest square, or NO_SQUARE.
ALWAYS_INLINE Square bb256_first(Bitboard256 bits) {
    FOR_EACH_WORD(i) {
        if (bits.words[i]) {
            return 64 * i + __builtin_ctzll(bits.words[i]);
        }
    }
    return NO_SQUARE;
}

// The highest square, or NO_SQUARE.
ALWAYS_INLINE Square bb256_last(Bitboard256 bits) {
    FOR_EACH_WORD(i) {
        if (bits.words[3 - i]) {
            return 255 - 64 * i - __builtin_clzll(bits.words[3 - i]);
        }
    }
    return NO_SQUARE;
}

#endif

#define BB256_NONE ((Bitboard256){{0}})
#define BB256_ALL BB256_REPEAT(UINT64_MAX)

#define BB256_REPEAT(word) ((Bitboard256){{word, word, word, word}})
#define BB256_DARK BB256_REPEAT(UINT64_C(0xaaaa5555aaaa5555))

// Iterates over a bitboard from its lowest square.
typedef struct SquareCursor {
    Bitboard256 set;
    uint64_t bits;
    unsigned words; // those that are still to come; an empty one would cost a branch
    int word;
    bool is_done;
} SquareCursor;

ALWAYS_INLINE SquareCursor square_cursor_of(Bitboard256 set) {
    return (SquareCursor){set, 0, bb256_used_words(set), 0, false};
}

ALWAYS_INLINE bool square_cursor_next(SquareCursor *cursor, Square *square) {
    if (!cursor->bits) {
        if (!cursor->words) {
            return false;
        }
        cursor->word = __builtin_ctz(cursor->words);
        cursor->words &= cursor->words - 1;
        cursor->bits = cursor->set.words[cursor->word];
    }
    *square = 64 * cursor->word + __builtin_ctzll(cursor->bits);
    cursor->bits &= cursor->bits - 1;
    return true;
}

#define FOR_EACH_SQUARE(name, bits)                                                                \
    for (SquareCursor name##_cursor = square_cursor_of(bits); !name##_cursor.is_done;              \
         name##_cursor.is_done = true)                                                             \
        for (Square(name); square_cursor_next(&name##_cursor, &(name));)

static inline bool bb256_has(const Bitboard256 *bits, Square square) {
    return bits->words[square >> 6] >> (square & 63) & 1;
}

static inline void bb256_add(Bitboard256 *bits, Square square) {
    bits->words[square >> 6] |= UINT64_C(1) << (square & 63);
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
