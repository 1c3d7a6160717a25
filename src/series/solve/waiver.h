// The rule books of progressive chess waive the ten-series draw when mate can be forced. What
// counts here is a search whose work is fixed in nodes, so that a game ends alike everywhere.
#pragma once

#include "rules/series/legality.h"
#include "series/ending/ending.h"

// Changing it, or the search, changes how games end.
enum { WAIVER_NODES = 300000 };

// Not where the players have only agreed on the rule.
static inline bool ten_series_is_waivable(const Rules *rules) {
    return rules->has_ten_series;
}

// Whether every forced mate is found, by the tables of an exact ending.
static inline bool waiver_is_exact(const SeriesBoard *board) {
    return ending_holds(board) && !ending_is_large(board);
}

// Whether those tables or the search find a forced mate for either side, in a game that is not over
// on the board. It fails only when memory runs out. `pacer` may be NULL.
bool ten_series_is_waived(const Position *position, Pacer *pacer, bool *is_waived, Error *error);

// The search alone, on a fresh budget of WAIVER_NODES. The answer is unknown if
// the budget's stop ends it early. Returns false when memory runs out.
bool waiver_search(const SeriesBoard *board, Budget *budget, Tristate *is_waived);
