// What the rules, the tables and some proofs say of a Losing position and its moves, with no
// search.
#pragma once

#include <jansson.h>

#include "losing/proof/known.h"
#include "losing/tables/tables.h"

// The answer of the `look_up` call, or NULL. `tables` may be NULL.
json_t *look_up_json(const History *history, Known known, Tables *tables, Error *error);
