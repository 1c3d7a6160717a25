#include "board/attacks256.h"

#include <string.h>

Tables256 tables256;

static void fill_square(Square from) {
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

__attribute__((constructor(101))) static void fill_tables(void) {
    memset(tables256.direction, NO_DIRECTION, sizeof tables256.direction);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        fill_square(square);
        if (file_of(square) < 8 && rank_of(square) < 8) {
            bb256_add(&tables256.inside[0], square);
        }
    }
    tables256.inside[1] = BB256_ALL;
}
