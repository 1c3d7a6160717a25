#include "board/attacks64.h"

Tables64 tables64;

__attribute__((constructor(101))) static void fill_tables(void) {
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
