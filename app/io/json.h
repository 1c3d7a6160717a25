// Helpers for writing JSON with Jansson.
#pragma once

#include <float.h>
#include <jansson.h>

#include "core/move.h"

// A flag for json_dumps, which otherwise writes 0.282 as 0.28199999999999997.
#define JSON_SHORT_REALS JSON_REAL_PRECISION(DBL_DIG)

// A string in which bytes that are not UTF-8 become U+FFFD; null for NULL.
json_t *json_text(const char *text);

// "white" or "black".
static inline const char *json_color_name(Color color) {
    return color == WHITE ? "white" : "black";
}

// In coordinates.
json_t *json_move(Move move);

// An array of those.
json_t *json_moves(const Move *moves, int count);

// Prints an object as one line, and releases it.
void json_print(json_t *object);
