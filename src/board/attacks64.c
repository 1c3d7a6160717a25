#include "board/attacks64.h"

Tables64 tables64;

__attribute__((constructor(101))) static void fill_tables(void) {
    for (int from = 0; from < 64; from++) {
        Bits64 piece = bits64_of(from);
        for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
            Step step = LINE_STEPS[direction];
            for (Bits64 next = bits64_shift(piece, step); next; next = bits64_shift(next, step)) {
                tables64.rays[from][direction] |= next;
            }
            tables64.king[from] |= bits64_shift(piece, step);
            tables64.knight[from] |= bits64_shift(piece, KNIGHT_STEPS[direction]);
        }
    }
}
