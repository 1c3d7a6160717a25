#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum Color { WHITE, BLACK } Color;

typedef enum Role { NO_ROLE, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, ROLE_COUNT } Role;

// A role in the low three bits and a colour in the fourth.
typedef uint8_t Piece;

enum { NO_PIECE = 0, PIECE_COUNT = 16 };

static inline Color opponent_of(Color color) {
    return (Color)(color ^ 1);
}

static inline Piece piece_of(Color color, Role role) {
    return (Piece)(color << 3 | role);
}

static inline Color piece_color(Piece piece) {
    return (Color)(piece >> 3);
}

static inline Role piece_role(Piece piece) {
    return (Role)(piece & 7);
}

static inline bool role_slides(Role role, bool diagonally) {
    return role == QUEEN || role == (diagonally ? BISHOP : ROOK);
}

// "White" or "Black".
const char *color_name(Color color);

// "pawn" to "king".
const char *role_name(Role role);

// The letter in a FEN: upper case for White.
char piece_letter(Piece piece);

// NO_PIECE if the letter names none.
Piece piece_from_letter(char letter);
