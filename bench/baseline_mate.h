// The baseline's search for a mate within the series.
#pragma once

#include "baseline_beam.h"

// Whether a beam of `width` finds one before the allowance is spent.
bool baseline_find_mate(Lines *beam, const SeriesBoard *board, int width, Allowance *allowance,
                        Turn *mate);
