#include "board/attacks256.h"

Tables256 tables256;

__attribute__((constructor(101))) static void fill_tables(void) {
    for (Square from = 0; from < SQUARE_COUNT; from++) {
        bits256_add(&tables256.square[from], from);
        Bits256 piece = tables256.square[from];
        FOR_EACH_DIRECTION(direction) {
            Step step = LINE_STEPS[direction];
            tables256.rays[from][direction] = bits256_slide(piece, BITS256_ALL, step);
            tables256.king[from] = bits256_or(tables256.king[from], bits256_shift(piece, step));
            tables256.knight[from] =
                bits256_or(tables256.knight[from], bits256_shift(piece, KNIGHT_STEPS[direction]));
        }
    }
}
