// What the site is told of mates in the series games. docs/api.md gives the fields. NULL is an
// error.
#pragma once

#include <jansson.h>

#include "series/solve/defences.h"
#include "study/safety.h"
#include "study/two_series.h"

json_t *mate_with_san_json(const Position *position, const MateAnswer *answer, Error *error);

json_t *safety_json(const Safety *safety, Error *error);

// `defended` is the position from which the defences begin.
json_t *series_solution_json(const Position *position, const SeriesSolution *solution,
                             const Position *defended, const SeriesDefences *defences,
                             Error *error);

json_t *key_reply_json(const Position *after, const KeyReply *reply, Error *error);
