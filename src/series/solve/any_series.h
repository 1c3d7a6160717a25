// A legal series, for when any will do.
#pragma once

#include "series/mate/searches.h"

// Extends a legal line by any legal moves, to the end of the series or to stalemate. It fails only
// past MAX_CROSS_CHECKS.
bool line_complete(const SeriesBoard *start, MoveLine *line, Error *error);

// Plays a whole series on the board, with those of the model's moves that are legal in some order,
// and random ones for the rest. Returns false if it finds no way to finish. At most MAX_BEAM_MOVES.
bool line_imitate(SeriesWorker *worker, SeriesBoard *board, const Move *model, int count,
                  MoveLine *line);
