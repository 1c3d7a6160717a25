// A review in JSON, as `analyse` and the site both give it.
#pragma once

#include <jansson.h>

#include "study/review.h"

// An array with an object for each turn.
json_t *review_json(const Review *review);

// For each position, White's expected points in thousandths, or null where it has no score.
json_t *review_graph_json(const Review *review);

// The result of the site's call `review`, or NULL.
json_t *review_result_json(const Review *review, Error *error);
