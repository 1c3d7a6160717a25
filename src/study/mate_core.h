// How many moves a mate needs. Under Italian rules that can be fewer than are played, since mate
// must fall on the last move of the series, and waiting moves fill the rest.
#pragma once

#include "core/rules.h"
#include "series/mate/finder.h"

static inline bool mate_must_fill_series(const Position *position) {
    return position->rules->early_check == EARLY_CHECK_ILLEGAL;
}

// The same position in a series that has so many moves left.
static inline Position position_with_moves_left(Position position, int moves) {
    position.number = position.played + moves;
    return position;
}

// Reduces a mate from the request's position to its core: the mate of the shortest series in which
// one is found. It tries each length with the request's limits. Other rules leave the mate alone.
bool mate_reduce_to_core(const MateRequest *request, MoveLine *mate, Error *error);
