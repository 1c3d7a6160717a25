// Plain searches of the series games on the reference rules, which try every order of moves.
#pragma once

#include "series/solve/solver.h"
#include "support/support.h"

// Whether `winner` mates within `depth` of its series. A forced mate waives the ten-series rule, so
// that counts only in Tremendous Chess.
bool ref_wins(const RefState *state, Color winner, int depth, bool has_ten_series);

// The line must be legal, and fill the series unless the game ends.
RefState ref_play_series(const Position *position, const Move *moves, int count);

// The distinct positions in which the series can end.
uint64_t ref_count_ends(const RefState *state);

// The request's history and stop are filled in, and its hash if that is 0.
SeriesValue solve_series_position(Position position, TenSeries ten_series,
                                  SeriesSolveRequest request);

// Fails unless the value, and what its line keeps of it, agree with ref_wins as far as `depth`
// series of either side. The position's game must not be over.
void assert_series_value(const Position *position, bool has_ten_series, const SeriesValue *value,
                         int depth);
