// The rule books of progressive chess waive the ten-series draw when mate can be forced. What
// counts here is a search whose work is fixed in nodes, so that a game ends alike everywhere.
#pragma once

#include "rules/series/legality.h"
#include "series/ending/ending.h"

// For a position that is no exact ending. Changing it, or the search, changes how games end.
enum { WAIVER_NODES = 300000 };

// Not where the players have only agreed on the rule.
static inline bool ten_series_is_waivable(const Rules *rules) {
    return rules->has_ten_series;
}

// Whether the search finds a forced mate for either side, in a game that is not over on the board.
// An exact ending is solved in full. It fails only when memory runs out.
bool ten_series_is_waived(const Position *position, bool *is_waived, Error *error);

// The same outside the exact endings, on a fresh budget of WAIVER_NODES. The answer is unknown if
// the budget's stop ends it early. Returns false when memory runs out.
bool waiver_search(const SeriesBoard *board, Budget *budget, Tristate *is_waived);
