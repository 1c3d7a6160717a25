// Converts a score to an expected result and to win, draw and loss (WDL) rates, for the side to
// move.
#pragma once

#include "core/rules.h"
#include "core/search.h"

// In thousandths, which add up.
typedef struct WdlEstimate {
    int win;
    int draw;
    int loss;
} WdlEstimate;

// The points to expect, from 0 to 1, in three decimals. The variant must have an engine.
double chances_expected(const Rules *rules, int score);

// A rough estimate. Returns false for a variant without a WDL model.
bool chances_estimate(const Position *position, const SearchLine *line, WdlEstimate *chances);
