// The start position that a user has chosen for new games of a variant.
#pragma once

#include "core/rules.h"

// Gives the saved start, or the variant's usual one.
bool saved_start_load(const Rules *rules, Position *start, Error *error);

// Saves `start`. The usual start removes the choice.
bool saved_start_store(const Position *start, Error *error);
