// What a score means for the result. Scores and answers are for the side to move.
#pragma once

#include "core/rules.h"
#include "core/search.h"

// In thousandths, which add up.
typedef struct Chances {
    int win;
    int draw;
    int loss;
} Chances;

// The points to expect, from 0 to 1, in three decimals. In a series game the scale is a guess.
double chances_expected(const Rules *rules, int score);

// A rough estimate. Returns false in a series game, which has none.
bool chances_estimate(const Position *position, const SearchLine *line, Chances *chances);
