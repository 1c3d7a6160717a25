// When a game in play is over. The terminal, the site, matches, self-play and the solvers all ask
// here.
#pragma once

#include "base/stop.h"
#include "core/history.h"

// The result of a game in play, where draws need no claim. The board's result comes first, and the
// ten-series rule may be waived (waiver.h), which takes a search.
bool referee_outcome(const History *history, Outcome *outcome, Error *error);

// The same in steps, for a thread that must not wait. Of these only referee_find_waiver searches,
// and only where referee_needs_waiver says so. `pacer` may be NULL.
bool referee_needs_waiver(const History *history);
bool referee_find_waiver(const History *history, Pacer *pacer, bool *is_waived, Error *error);
bool referee_outcome_given(const History *history, bool is_waived, Outcome *outcome, Error *error);
