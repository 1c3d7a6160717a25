// Positions and searches in JSON, as the commands and the site both give them.
#pragma once

#include <jansson.h>

#include "core/rules.h"
#include "core/search.h"
#include "series/mate/finder.h"

// The answer of `show`, or NULL. `is_waived` is as from referee_find_waiver.
json_t *position_json(const History *history, bool is_waived, Error *error);

// The answer of `analyse`.
json_t *report_json(const Position *position, const SearchReport *report);

// The answer of `mate`.
json_t *mate_json(const MateAnswer *answer);

// Moves that follow one another from `start`, in SAN; or NULL.
json_t *san_line_json(Position start, const Move *moves, int count, Error *error);
