// When a game in play is over. The terminal, the site, matches, self-play and the solvers all ask
// here.
#pragma once

#include "core/history.h"

// The result of a game in play, where draws need no claim. The board's result comes first, and the
// ten-series rule may be waived (waiver.h), which takes a search.
bool referee_outcome(const History *history, Outcome *outcome, Error *error);
