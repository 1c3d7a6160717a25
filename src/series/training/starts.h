// Where the games of self-play begin.
#pragma once

#include "base/random.h"
#include "core/rules.h"

// A position after a few random series, with a legal move to play. The array of Tremendous Chess
// is a guess, so on 16x16 most games start from a shuffled or thinned one.
bool training_start_choose(const Rules *rules, Random *random, Position *start, Error *error);
