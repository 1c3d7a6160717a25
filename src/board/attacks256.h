// What one piece attacks on a 16x16 board. Sliders use the classical method: a table of rays, and a
// bit scan for the first blocker.
#pragma once

#include "board/bitboard256.h"

typedef struct Tables256 {
    Bitboard256 rays[SQUARE_COUNT][DIRECTION_COUNT];
    Bitboard256 square[SQUARE_COUNT];
    Bitboard256 knight[SQUARE_COUNT];
    Bitboard256 king[SQUARE_COUNT];
    Bitboard256 pawn[2][SQUARE_COUNT];
    Bitboard256 lines[2][SQUARE_COUNT]; // straight, then diagonal
    Bitboard256 inside[2];              // the squares of an 8x8 board, and of a 16x16 one
    uint8_t direction[SQUARE_COUNT][SQUARE_COUNT]; // from one square to another, or NO_DIRECTION
} Tables256;

// Filled when the library is loaded, and constant from then on.
extern Tables256 tables256;

// The first piece that a ray meets, or NO_SQUARE.
ALWAYS_INLINE Square ray256_blocker(Square from, Bitboard256 occupied, int direction) {
    Bitboard256 blockers = bb256_and(tables256.rays[from][direction], occupied);
    return direction_ascends(direction) ? bb256_first(blockers) : bb256_last(blockers);
}

// A ray up to and including its blocker, which may be NO_SQUARE.
ALWAYS_INLINE Bitboard256 ray256_until(Square from, Square blocker, int direction) {
    Bitboard256 ray = tables256.rays[from][direction];
    return blocker == NO_SQUARE ? ray : bb256_without(ray, tables256.rays[blocker][direction]);
}

// Both rays of the line through a square.
ALWAYS_INLINE Bitboard256 line256_through(Square square, int direction) {
    return bb256_or(tables256.rays[square][direction],
                    tables256.rays[square][direction_opposite(direction)]);
}

// None unless the squares share a line.
ALWAYS_INLINE Bitboard256 squares256_between(Square a, Square b) {
    int direction = tables256.direction[a][b];
    return direction == NO_DIRECTION ? BB256_NONE
                                     : bb256_and(tables256.rays[a][direction],
                                                 tables256.rays[b][direction_opposite(direction)]);
}

ALWAYS_INLINE Bitboard256 attacks256_ray(Square from, Bitboard256 occupied, int direction) {
    Bitboard256 ray = tables256.rays[from][direction];
    // No ray leads on from the last or the first square, so they stand in for "no blocker".
    bool ascends = direction_ascends(direction);
    Bitboard256 blockers =
        bb256_or(bb256_and(ray, occupied), tables256.square[ascends ? SQUARE_COUNT - 1 : 0]);
    Square blocker = ascends ? bb256_first(blockers) : bb256_last(blockers);
    return bb256_without(ray, tables256.rays[(uint8_t)blocker][direction]);
}

// What a bishop attacks, or a rook.
ALWAYS_INLINE Bitboard256 attacks256_lines(Square from, Bitboard256 occupied, bool diagonally) {
    return bb256_or(bb256_or(attacks256_ray(from, occupied, diagonally),
                             attacks256_ray(from, occupied, 2 + diagonally)),
                    bb256_or(attacks256_ray(from, occupied, 4 + diagonally),
                             attacks256_ray(from, occupied, 6 + diagonally)));
}

static inline Bitboard256 attacks256(Piece piece, Square from, Bitboard256 occupied) {
    Role role = piece_role(piece);
    Bitboard256 attacks = role == PAWN     ? tables256.pawn[piece_color(piece)][from]
                          : role == KNIGHT ? tables256.knight[from]
                          : role == KING   ? tables256.king[from]
                                           : BB256_NONE;
    if (role_slides(role, true)) {
        attacks = attacks256_lines(from, occupied, true);
    }
    if (role_slides(role, false)) {
        attacks = bb256_or(attacks, attacks256_lines(from, occupied, false));
    }
    return attacks;
}

// On an empty board. A pawn may be of either colour.
static inline Bitboard256 attacks256_unhindered(Role role, Square from) {
    if (role == PAWN || role == KNIGHT) {
        return role == PAWN ? bb256_or(tables256.pawn[WHITE][from], tables256.pawn[BLACK][from])
                            : tables256.knight[from];
    }
    return role == KING ? tables256.king[from]
                        : bb256_or(tables256.lines[role == BISHOP][from],
                                   tables256.lines[role != ROOK][from]);
}
