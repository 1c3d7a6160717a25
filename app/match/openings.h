// The opening book of a match. Each pair of games starts with one of its lines, followed by some
// random turns.
#pragma once

#include <glib.h>

#include "core/rules.h"
#include "game/game.h"

typedef struct Openings {
    const Rules *rules; // if NULL, the first line sets them
    TenSeries ten_series;
    int random_turns;
    uint64_t seed;
    GPtrArray *lines; // each a FEN, a line feed and moves; NULL until one is added
    int left_out;     // lines in which the game was already over
} Openings;

void openings_free(Openings *openings);

// Adds a copy of a line, which must leave the game unfinished.
bool openings_add(Openings *openings, const History *line, Error *error);

// Adds the games of a *.pgn file, or the FEN or EPD lines of any other. Those that are already
// over are left out, with a warning.
bool openings_load(Openings *openings, const char *path, const char *encoding, Error *error);

// Puts the lines in an order that the seed decides.
void openings_shuffle(Openings *openings);

// The number of consecutive pairs within which every opening comes up. With random turns, the
// rarest may still be missing.
int openings_period(const Openings *openings);

// Starts `game` with the opening of a pair, which is the same each time and never already over.
bool openings_begin(const Openings *openings, int pair, Game *game, Error *error);
