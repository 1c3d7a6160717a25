// A simple evaluation of series positions: material, and who stands near whose king. Its weights
// are untuned.
#pragma once

#include "series/beam/beam.h"

// In centipawns for `color`.
int series_evaluate(const SeriesBoard *board, Color color);

// The same judgement as a guide for the side to move, with each value off by up to `noise`.
void series_guide(Guide *guide, const SeriesBoard *board, int noise, uint64_t seed);
