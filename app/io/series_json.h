// What the site is told of mates in the series games. docs/api.md gives the fields. NULL is an
// error.
#pragma once

#include <jansson.h>

#include "study/safety.h"

json_t *mate_with_san_json(const Position *position, const MateAnswer *answer, Error *error);

json_t *safety_json(const Safety *safety, Error *error);
