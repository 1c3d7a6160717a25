// The actions of `games` that judge games, with the engine and with proofs.
#pragma once

#include <jansson.h>

#include "cli/flags.h"
#include "io/proof_inputs.h"
#include "library/library.h"

// Reviews the newest `limit` games that match and have no review, or all for 0, a game to a thread.
bool games_review(const Flags *flags, const char *library_path, const GameFilter *filter, int limit,
                  const ProofInputs *inputs, Error *error);

bool games_insight(const Flags *flags, const LibraryView *view, const GameFilter *filter,
                   Error *error);

// Gives each move of an exploration its `verdict` and `wins_in`, for the side that makes it.
bool exploration_add_values(json_t *exploration, const Position *position,
                            const ProofInputs *inputs, Error *error);
