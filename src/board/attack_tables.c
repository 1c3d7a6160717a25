// Fills the attack tables of both board sizes when the library is loaded.
#include <string.h>

#include "board/attacks256.h"

Tables64 tables64;

__attribute__((constructor(101))) static void fill_tables64(void) {
    for (int from = 0; from < 64; from++) {
        Bitboard piece = bb_of(from);
        for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
            Step step = LINE_STEPS[direction];
            for (Bitboard next = bb_shift(piece, step); next; next = bb_shift(next, step)) {
                tables64.rays[from][direction] |= next;
            }
            tables64.king[from] |= bb_shift(piece, step);
            tables64.knight[from] |= bb_shift(piece, KNIGHT_STEPS[direction]);
        }
    }
}

Tables256 tables256;

static void fill_square256(Square from) {
    bb256_add(&tables256.square[from], from);
    Bitboard256 piece = tables256.square[from];
    tables256.king[from] = bb256_without(bb256_grow(piece), piece);
    tables256.knight[from] = knights256_attacks(piece);
    tables256.pawn[WHITE][from] = pawns256_attacks(piece, WHITE);
    tables256.pawn[BLACK][from] = pawns256_attacks(piece, BLACK);
    FOR_EACH_DIRECTION(direction) {
        tables256.rays[from][direction] = bb256_slide(piece, BB256_ALL, LINE_STEPS[direction]);
        Bitboard256 *lines = &tables256.lines[direction_is_diagonal(direction)][from];
        *lines = bb256_or(*lines, tables256.rays[from][direction]);
        FOR_EACH_SQUARE(to, tables256.rays[from][direction]) {
            tables256.direction[from][to] = (uint8_t)direction;
        }
    }
}

__attribute__((constructor(101))) static void fill_tables256(void) {
    memset(tables256.direction, NO_DIRECTION, sizeof tables256.direction);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        fill_square256(square);
        if (file_of(square) < 8 && rank_of(square) < 8) {
            bb256_add(&tables256.inside[0], square);
        }
    }
    tables256.inside[1] = BB256_ALL;
}
