// How values follow from one another, and how a table spells them.
#pragma once

#include "losing/tablebase/tablebase.h"

// A zeroing move into a cursed or blessed position counts as this many plies, as in Syzygy.
enum { SPOILED_PLIES = TABLE_CLOCK_LIMIT + 1 };

// 0 is a draw, 2n a loss in n plies and 2n + 1 a win in n.
typedef uint16_t Cell;

static inline Cell cell_of(bool is_win, int plies) {
    return (Cell)(2 * plies + is_win);
}

static inline TablebaseValue value_of_cell(Cell cell) {
    int plies = cell / 2;
    int sign = cell % 2 ? 1 : -(cell != 0);
    return (TablebaseValue){(Wdl)(sign * (plies < SPOILED_PLIES ? WDL_WIN : WDL_CURSED_WIN)),
                            sign * plies};
}

// What a move is worth to its maker, from the value of the position after it.
static inline TablebaseValue value_before_move(TablebaseValue after, bool zeroes) {
    if (after.wdl == WDL_DRAW) {
        return after;
    }
    int zeroing_plies = abs(after.wdl) == WDL_WIN ? 1 : SPOILED_PLIES;
    return value_of_cell(
        cell_of(after.wdl < WDL_DRAW, zeroes ? zeroing_plies : abs(after.dtz) + 1));
}

// Higher is better: quick wins, slow wins, draws, slow losses, quick losses.
static inline int value_merit(TablebaseValue value) {
    return value.wdl * UINT16_MAX - value.dtz;
}
