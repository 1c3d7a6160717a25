// The answer of a match, for people and in JSON.
#pragma once

#include "match/match.h"

void summary_print(const MatchSettings *settings, const MatchResult *result);

void summary_print_json(const MatchSettings *settings, const MatchResult *result);
