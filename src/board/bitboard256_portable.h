// The primitives of bits256.h in plain C.
#pragma once

#include "base/simd.h"
#include "core/move.h"

#define FOR_EACH_WORD(name) _Pragma("GCC unroll 4") for (int(name) = 0; (name) < 4; (name)++)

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
