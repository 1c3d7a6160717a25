// What the rules, the tables and some proofs say of a Losing position and its moves, with no
// search.
#pragma once

#include <jansson.h>

#include "losing/oracle/oracle.h"

// The answer of the `look_up` call, or NULL.
json_t *look_up_json(const History *history, const Oracle *oracle, Error *error);
