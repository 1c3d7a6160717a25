#include "core/piece.h"

#include <string.h>

static const char LETTERS[PIECE_COUNT + 1] = ".PNBRQK..pnbrqk.";

const char *color_name(Color color) {
    return color == WHITE ? "White" : "Black";
}

const char *role_name(Role role) {
    static const char *const NAMES[ROLE_COUNT] = {"piece", "pawn",  "knight", "bishop",
                                                  "rook",  "queen", "king"};
    return NAMES[role];
}

char piece_letter(Piece piece) {
    return LETTERS[piece];
}

Piece piece_from_letter(char letter) {
    const char *found = memchr(LETTERS, letter, PIECE_COUNT);
    return found ? (Piece)(found - LETTERS) : NO_PIECE;
}
