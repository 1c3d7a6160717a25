// The baseline's judgement of positions: material and placement.
#pragma once

#include "base/random.h"
#include "baseline_beam.h"

// How many ranks a pawn of `color` has come.
static inline int baseline_advance(Color color, Square square) {
    return color == WHITE ? rank_of(square) - 1 : 6 - rank_of(square);
}

int baseline_value(const SeriesBoard *board, Color color);

// The same judgement for a beam of the side to move.
void baseline_weigh(Weights *weights, const SeriesBoard *board);

// Makes a beam find other series, and safer ones: the higher `caution`, the more it cares to
// remove the pieces near its king and to give check, and the more it errs at random.
void baseline_vary(Weights *weights, const SeriesBoard *board, int caution, Random *random);
