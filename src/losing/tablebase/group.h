// Work on all 64 positions of a group (see index.h) at once. A set of `positions` is a bitboard of
// the last man's squares, and their values are a byte each, held in vectors.
#pragma once

#include "losing/tablebase/file.h"

// A group is passed as a Placement, not always normalised, whose last square is ignored.
static inline int group_last(const Placement *group) {
    return group->ending.count - 1;
}

// The squares of all the men but the last.
static inline Bitboard group_occupied(const Placement *group) {
    Bitboard occupied = 0;
    for (int i = 0; i < group_last(group); i++) {
        occupied |= bb_of(group->squares[i]);
    }
    return occupied;
}

// The group's legal positions: where the last man can stand, or none if the others' squares are
// illegal.
static inline Bitboard group_positions(const Placement *group) {
    Bitboard occupied = 0;
    for (int i = 0; i < group_last(group); i++) {
        Bitboard square = bb_of(group->squares[i]);
        if (!(square & man_squares(group->ending.men[i]) & ~occupied)) {
            return 0;
        }
        occupied |= square;
    }
    return man_squares(group->ending.men[group_last(group)]) & ~occupied;
}

#ifdef SIMD_AVX2
enum { BYTE_LANES = 32 };
#else
enum { BYTE_LANES = 16 };
#endif

// Consecutive bytes of a group. In a *mask*, each is 0 or 0xff.
typedef uint8_t ByteLanes __attribute__((vector_size(BYTE_LANES), may_alias));

#define FOR_EACH_BYTE_LANES(first)                                                                 \
    _Pragma("GCC unroll 4") for (int(first) = 0; (first) < 64; (first) += BYTE_LANES)

ALWAYS_INLINE ByteLanes bytes_at(const GroupBytes *bytes, int first) {
    return *(const ByteLanes *)&bytes->of[first];
}

ALWAYS_INLINE void bytes_put(GroupBytes *bytes, int first, ByteLanes lanes) {
    *(ByteLanes *)&bytes->of[first] = lanes;
}

ALWAYS_INLINE ByteLanes bytes_repeat(uint8_t byte) {
    return (ByteLanes){0} + byte;
}

ALWAYS_INLINE ByteLanes bytes_select(ByteLanes mask, ByteLanes chosen, ByteLanes otherwise) {
    return (chosen & mask) | (otherwise & ~mask);
}

#ifdef SIMD_AVX2

// The mask of the lowest bits.
ALWAYS_INLINE ByteLanes bytes_of_bits(Bitboard bits) {
    const int64_t ones = 0x0101010101010101;
    ByteLanes own_bits = (ByteLanes)_mm256_set1_epi64x((int64_t)0x8040201008040201);
    __m256i own_bytes = _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones);
    ByteLanes spread = (ByteLanes)_mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), own_bytes);
    return (ByteLanes)((spread & own_bits) == own_bits);
}

ALWAYS_INLINE Bitboard bytes_bits(ByteLanes mask) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
}

ALWAYS_INLINE ByteLanes bytes_max(ByteLanes a, ByteLanes b) {
    return (ByteLanes)_mm256_max_epu8((__m256i)a, (__m256i)b);
}

ALWAYS_INLINE uint8_t bytes_highest(ByteLanes lanes) {
    __m256i lows = (__m256i)~lanes;
    __m128i half = _mm_min_epu8(_mm256_castsi256_si128(lows), _mm256_extracti128_si256(lows, 1));
    half = _mm_min_epu8(half, _mm_srli_epi16(half, 8));
    return (uint8_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(half));
}

#else

typedef uint64_t LaneWords __attribute__((vector_size(BYTE_LANES)));

ALWAYS_INLINE ByteLanes bytes_of_bits(Bitboard bits) {
    ByteLanes own_bits = (ByteLanes)(LaneWords){0x8040201008040201, 0x8040201008040201};
    LaneWords spread = {(bits & 0xff) * 0x0101010101010101,
                        (bits >> 8 & 0xff) * 0x0101010101010101};
    return (ByteLanes)(((ByteLanes)spread & own_bits) == own_bits);
}

// The multiplication adds up a word's eight bytes in its highest one.
ALWAYS_INLINE Bitboard bytes_bits(ByteLanes mask) {
    LaneWords bits = (LaneWords)mask & 0x8040201008040201;
    return bits[0] * 0x0101010101010101 >> 56 | bits[1] * 0x0101010101010101 >> 56 << 8;
}

ALWAYS_INLINE ByteLanes bytes_max(ByteLanes a, ByteLanes b) {
    return bytes_select((ByteLanes)(a > b), a, b);
}

ALWAYS_INLINE uint8_t bytes_highest(ByteLanes lanes) {
    for (int shift = 32; shift >= 8; shift /= 2) {
        lanes = bytes_max(lanes, (ByteLanes)((LaneWords)lanes >> shift));
    }
    return (uint8_t)max_int(lanes[0], lanes[8]);
}

#endif

// The positions that hold this byte.
ALWAYS_INLINE Bitboard group_find(const GroupBytes *bytes, uint8_t byte) {
    Bitboard positions = 0;
    FOR_EACH_BYTE_LANES(i) {
        positions |= bytes_bits((ByteLanes)(bytes_at(bytes, i) == byte)) << i;
    }
    return positions;
}

ALWAYS_INLINE void group_fill(GroupBytes *bytes, Bitboard positions, uint8_t byte) {
    FOR_EACH_BYTE_LANES(i) {
        ByteLanes mask = bytes_of_bits(positions >> i);
        bytes_put(bytes, i, bytes_select(mask, bytes_repeat(byte), bytes_at(bytes, i)));
    }
}

// The least byte above `floor`, or 0 if there is none.
ALWAYS_INLINE uint8_t group_least_above(const GroupBytes *bytes, uint8_t floor) {
    // Bytes count down from `floor`, and wrap round, so that the next one up becomes the highest.
    ByteLanes highest = {0};
    FOR_EACH_BYTE_LANES(i) {
        highest = bytes_max(highest, floor - bytes_at(bytes, i));
    }
    uint8_t least = (uint8_t)(floor - bytes_highest(highest));
    return least > floor ? least : 0;
}

// A *score* is the entry that a position gets from one of its moves, recoded so that the better
// move has the higher byte: 0 stands for no move, then come the losses, the draw and the wins.
enum { NO_MOVE_SCORE, QUICKEST_LOSS_SCORE, DRAW_SCORE = 128, QUICKEST_WIN_SCORE = 254 };

// Scores stay apart from the draw's for the moves into entries up to this one.
enum { MAX_DTW_ENTRY = 252 };

// The vector form of entry_before_zeroing, which gives scores.
ALWAYS_INLINE ByteLanes scores_before_zeroing(Metric metric, ByteLanes after) {
    ByteLanes blessed = (ByteLanes)(after >= ENTRY_FIRST_BLESSED);
    ByteLanes halves = metric == METRIC_DTW ? (after + 1) >> 1 : 1 + (blessed & (CURSED_PLIES - 1));
    ByteLanes wins = (ByteLanes)((after & 1) == 0);
    return bytes_select((ByteLanes)(after == ENTRY_DRAW), bytes_repeat(DRAW_SCORE), halves ^ wins);
}

// Both the draw's score and that of no move give ENTRY_DRAW.
ALWAYS_INLINE ByteLanes entries_of_scores(ByteLanes scores) {
    ByteLanes doubled = scores + scores;
    return doubled ^ (ByteLanes)(scores > DRAW_SCORE);
}

// Takes into account a move that is legal in `positions`.
ALWAYS_INLINE void bytes_raise(GroupBytes *best, int first, Bitboard positions, ByteLanes scores) {
    ByteLanes legal = scores & bytes_of_bits(positions >> first);
    bytes_put(best, first, bytes_max(bytes_at(best, first), legal));
}

ALWAYS_INLINE void group_raise(GroupBytes *best, Bitboard positions, const GroupBytes *scores) {
    FOR_EACH_BYTE_LANES(i) {
        bytes_raise(best, i, positions, bytes_at(scores, i));
    }
}
