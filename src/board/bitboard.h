// Bitboards, which are sets of squares on an 8x8 board, and the attacks of pieces on them. Bit 0 is
// a1, bit 7 is h1 and bit 63 is h8.
//
// There are no magic bitboards. The commonest questions, whether a side has a capture and how many
// moves it has, are answered for all its sliders at once by Kogge-Stone fills (quad64.h). A single
// slider's attacks come from the classical method, a table of rays and a bit scan for the first
// blocker, which takes 4 KB and also serves the 16x16 board, where a magic table would be far too
// large.
#pragma once

#include "base/simd.h"
#include "core/move.h"

#define FOR_EACH_DIRECTION(name) _Pragma("GCC unroll 8") for (int(name) = 0; (name) < 8; (name)++)

enum { DIRECTION_COUNT = 8, NO_DIRECTION = 255 };

typedef struct Step {
    int files;
    int ranks;
} Step;

// The eight directions of sliders and kings, for boards of either size. The first four lead to
// higher squares, and the last four are their opposites. The knight's jumps are in the same order.
static const Step LINE_STEPS[DIRECTION_COUNT] = {{0, 1},  {1, 1},   {1, 0},  {-1, 1},
                                                 {0, -1}, {-1, -1}, {-1, 0}, {1, -1}};

static const Step KNIGHT_STEPS[DIRECTION_COUNT] = {{1, 2},   {2, 1},   {-1, 2}, {-2, 1},
                                                   {-1, -2}, {-2, -1}, {1, -2}, {2, -1}};

static inline bool direction_ascends(int direction) {
    return direction < 4;
}

static inline bool direction_is_diagonal(int direction) {
    return direction & 1;
}

static inline int direction_opposite(int direction) {
    return direction ^ 4;
}

static inline Step step_times(Step step, int times) {
    return (Step){step.files * times, step.ranks * times};
}

typedef uint64_t Bitboard;

#define BB_ALL UINT64_MAX
#define BB_DARK UINT64_C(0xaa55aa55aa55aa55)
#define BB_END_RANKS UINT64_C(0xff000000000000ff)

// A Square counts on a 16x16 board, and an index on an 8x8 one.
static inline int index64_of(Square square) {
    return rank_of(square) * 8 + file_of(square);
}

static inline Square square_of_index64(int index) {
    return square_at(index & 7, index >> 3);
}

static inline Bitboard bb_of(int index) {
    return (Bitboard)1 << index;
}

static inline Bitboard bb_rank(int rank) {
    return (Bitboard)0xff << (8 * rank);
}

static inline int bb_count(Bitboard bits) {
    return __builtin_popcountll(bits);
}

// The lowest index in a set that is not empty.
static inline int bb_first(Bitboard bits) {
    return __builtin_ctzll(bits);
}

static inline int bb_last(Bitboard bits) {
    return 63 - __builtin_clzll(bits);
}

static inline int bb_pop(Bitboard *bits) {
    int index = bb_first(*bits);
    *bits &= *bits - 1;
    return index;
}

// The squares on which a step can land without crossing the board's side.
ALWAYS_INLINE Bitboard bb_landings(Step step) {
    unsigned files = step.files >= 0 ? 0xffU << step.files : 0xffU >> -step.files;
    return (files & 0xffU) * UINT64_C(0x0101010101010101);
}

ALWAYS_INLINE int bb_offset(Step step) {
    return step.ranks * 8 + step.files;
}

ALWAYS_INLINE Bitboard bb_shift(Bitboard bits, Step step) {
    int offset = bb_offset(step);
    return (offset >= 0 ? bits << offset : bits >> -offset) & bb_landings(step);
}

typedef struct Tables64 {
    Bitboard rays[64][DIRECTION_COUNT];
    Bitboard knight[64];
    Bitboard king[64];
} Tables64;

// Filled when the library is loaded, and constant from then on.
extern Tables64 tables64;

ALWAYS_INLINE Bitboard attacks64_ray(int from, Bitboard occupied, int direction) {
    Bitboard ray = tables64.rays[from][direction];
    // No ray leads on from the last or the first square, so they stand in for "no blocker".
    int blocker = direction_ascends(direction) ? bb_first((ray & occupied) | bb_of(63))
                                               : bb_last((ray & occupied) | 1);
    return ray ^ tables64.rays[blocker][direction];
}

// A rook's attacks.
static inline Bitboard attacks64_straight(int from, Bitboard occupied) {
    return attacks64_ray(from, occupied, 0) | attacks64_ray(from, occupied, 2) |
           attacks64_ray(from, occupied, 4) | attacks64_ray(from, occupied, 6);
}

// A bishop's attacks.
static inline Bitboard attacks64_diagonal(int from, Bitboard occupied) {
    return attacks64_ray(from, occupied, 1) | attacks64_ray(from, occupied, 3) |
           attacks64_ray(from, occupied, 5) | attacks64_ray(from, occupied, 7);
}

// The squares in front of a set of pawns.
static inline Bitboard pawns64_advance(Bitboard pawns, Color color) {
    return color == WHITE ? pawns << 8 : pawns >> 8;
}

// The targets of double steps, given those of the single steps.
static inline Bitboard pawns64_second_step(Bitboard single_steps, Color color) {
    return pawns64_advance(single_steps & bb_rank(color == WHITE ? 2 : 5), color);
}

// What pawns attack towards one side: -1 or 1 files.
ALWAYS_INLINE Bitboard pawns64_attack_side(Bitboard pawns, Color color, int files) {
    return bb_shift(pawns64_advance(pawns, color), (Step){files, 0});
}

static inline Bitboard pawns64_attacks(Bitboard pawns, Color color) {
    return pawns64_attack_side(pawns, color, -1) | pawns64_attack_side(pawns, color, 1);
}

ALWAYS_INLINE Bitboard attacks64(Piece piece, int from, Bitboard occupied) {
    switch (piece_role(piece)) {
    case PAWN:
        return pawns64_attacks(bb_of(from), piece_color(piece));
    case KNIGHT:
        return tables64.knight[from];
    case BISHOP:
        return attacks64_diagonal(from, occupied);
    case ROOK:
        return attacks64_straight(from, occupied);
    case QUEEN:
        return attacks64_diagonal(from, occupied) | attacks64_straight(from, occupied);
    default:
        return tables64.king[from];
    }
}
