// The values that tables store, and how they back up over a move.
#pragma once

#include "losing/tablebase/tablebase.h"

// What a table counts: the distance to zeroing, under the fifty-move rule, or the distance to win,
// without it.
typedef enum Metric { METRIC_DTZ, METRIC_DTW, METRIC_COUNT } Metric;

// An ending has the metrics below this one.
static inline Metric metrics_of(const Ending *ending) {
    return ending->count <= MAX_DTW_MEN ? METRIC_COUNT : METRIC_DTW;
}

// In both metrics 0 is a draw, odd entries are wins, even ones are losses, and an entry grows with
// its distance. A DTZ entry is 2n for a loss in n plies and 2n + 1 for a win in n. A DTW entry is
// n + 1: the winner is to move when the game ends, so a win takes an even number of plies.
typedef uint16_t TableEntry;

// These are the same in both metrics.
enum { ENTRY_DRAW, ENTRY_WON, ENTRY_QUICKEST_LOSS, ENTRY_QUICKEST_WIN };

// A zeroing move into a cursed or blessed position counts as this many plies, as in Syzygy.
enum { CURSED_PLIES = TABLE_CLOCK_LIMIT + 1, ENTRY_FIRST_BLESSED = 2 * CURSED_PLIES };

static inline bool entry_is_win(TableEntry entry) {
    return entry % 2;
}

// A byte that is the entry itself or, for a wider one, the highest with the same result.
static inline uint8_t entry_narrowed(TableEntry entry) {
    return (uint8_t)(entry > UINT8_MAX ? UINT8_MAX - 1 + entry % 2 : entry);
}

// Higher is better: quick wins, slow wins, draws, slow losses, quick losses.
static inline int entry_order(TableEntry entry) {
    return entry == ENTRY_DRAW ? 0 : entry_is_win(entry) ? UINT16_MAX - entry : entry - UINT16_MAX;
}

// What a capture or a pawn move is worth to its maker, from the entry after it.
static inline TableEntry entry_before_zeroing(Metric metric, TableEntry after) {
    int loss = after < ENTRY_FIRST_BLESSED ? ENTRY_QUICKEST_LOSS : ENTRY_FIRST_BLESSED;
    return (TableEntry)(after == ENTRY_DRAW    ? ENTRY_DRAW
                        : metric == METRIC_DTW ? after + 1
                                               : loss + !entry_is_win(after));
}

static inline TablebaseValue value_of_dtz(bool is_win, int plies) {
    int sign = is_win ? 1 : -1;
    return (TablebaseValue){(Wdl)(sign * (plies < CURSED_PLIES ? WDL_WIN : WDL_CURSED_WIN)),
                            sign * plies};
}

static inline TablebaseValue value_of_entry(TableEntry entry) {
    return entry == ENTRY_DRAW ? (TablebaseValue){WDL_DRAW}
                               : value_of_dtz(entry_is_win(entry), entry / 2);
}

static inline int dtw_of_entry(TableEntry entry) {
    return entry == ENTRY_DRAW ? NO_DTW : entry_is_win(entry) ? entry - 1 : 1 - entry;
}

// These two give what a move is worth to its maker, from the value of the position after it.
static inline TablebaseValue value_before_move(TablebaseValue after, bool zeroes) {
    int zeroing_plies = abs(after.wdl) == WDL_WIN ? 1 : CURSED_PLIES;
    return after.wdl == WDL_DRAW
               ? after
               : value_of_dtz(after.wdl < WDL_DRAW, zeroes ? zeroing_plies : abs(after.dtz) + 1);
}

static inline int dtw_before_move(int after) {
    return after == NO_DTW ? NO_DTW : after < 0 ? 1 - after : -1 - after;
}

// Higher is better, as in entry_order.
static inline int value_order(TablebaseValue value) {
    return value.wdl * UINT16_MAX - value.dtz;
}
