// Works out an ending in which some man is not a pawn, from its finished games and zeroing moves
// backwards, a ply at a time.
#pragma once

#include "base/stop.h"
#include "losing/tablebase/draft.h"
#include "losing/tablebase/exits.h"

typedef struct RowPlaces {
    int row;
    Bitboard places;
} RowPlaces;

// The wins, or the losses, of one side.
typedef struct Wave {
    Bitboard marks[MAX_TABLE_ROWS]; // the places to examine for the next ply
    bool has_marks;
    RowPlaces latest[MAX_TABLE_ROWS]; // what the last ply decided
    int latest_count;
} Wave;

// All by row, with one side to move.
typedef struct RetrogradeSide {
    Outcomes outcomes[MAX_TABLE_ROWS]; // at first those of the zeroing moves alone
    Bitboard quiet[MAX_TABLE_ROWS];    // without a capture
    Bitboard open[MAX_TABLE_ROWS];     // not decided yet
    Bitboard won[MAX_TABLE_ROWS];
    Wave wins;
    Wave losses;
} RetrogradeSide;

// Room to work in. It starts as zeroes, and serves one ending after another.
typedef struct Retrograde {
    RetrogradeSide sides[2];
    Draft *draft;
    Exits *exits;
    const Stop *stop;
    // The slice at hand: the rows that share the squares of all pawns.
    int first_row;
    int end_row;
} Retrograde;

// Fills the draft, unless the exits fail or the stop falls due.
SIMD_DECLARE(void, retrograde_solve, Retrograde *work);
