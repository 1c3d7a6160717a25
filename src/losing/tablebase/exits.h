// The moves that leave an ending, captures and promotions, valued a row at a time from the tables
// that are already built.
#pragma once

#include <stdatomic.h>

#include "losing/tablebase/row.h"

// One for each order of up to three men, with each side to move.
enum { VIEW_COUNT = 2 * PIECE_COUNT * PIECE_COUNT * PIECE_COUNT };

// What all the threads of a build share.
typedef struct Groundwork {
    Tablebase *tablebase;
    Bitboard paths[64][64]; // the squares that a move enters, its target included
    // Every row of a smaller ending, made when first needed.
    Outcomes *_Atomic views[VIEW_COUNT];
} Groundwork;

// Takes the tables over, also on failure.
Groundwork *groundwork_new(Tablebase *tablebase, Error *error);

void groundwork_free(Groundwork *groundwork);

// One thread's use of the groundwork. After a failure, values mean nothing.
typedef struct Exits {
    Groundwork *groundwork;
    Error *error;
    bool has_failed;
} Exits;

// The mover's captures, but for those en passant.
SIMD_DECLARE(Choices, exits_captures, Exits *exits, const Placement *row);

// Adds the captures en passant of the man that has just made a double step. No pawn is the last
// man.
SIMD_DECLARE(void, exits_add_en_passant, Exits *exits, const Placement *row, int stepper,
             Choices *captures);

// The values of these places, in a row of an ending that is built.
SIMD_DECLARE(Outcomes, exits_look_up, Exits *exits, const Placement *row, Bitboard places);
