// The generator works on rows: 64 positions at once, which differ in the last man's square.
#pragma once

#include "board/quad64.h"
#include "losing/tablebase/index.h"
#include "losing/tablebase/tablebase.h"

// The places of a row whose value for the mover is above each Wdl but the best.
typedef struct Outcomes {
    Bitboard above[WDL_WIN - WDL_LOSS];
} Outcomes;

enum { ABOVE_LOSS, ABOVE_BLESSED_LOSS, ABOVE_DRAW, ABOVE_CURSED_WIN, OUTCOME_STEPS };

static inline void outcomes_raise(Outcomes *outcomes, Bitboard places, Wdl wdl) {
    for (int step = 0; step < OUTCOME_STEPS; step++) {
        outcomes->above[step] |= step < wdl - WDL_LOSS ? places : 0;
    }
}

// The best that captures or pawn moves achieve, and the places that have one.
typedef struct Choices {
    Outcomes best;
    Bitboard places;
} Choices;

// Adds a move that is legal in `places`, and leaves the opponent with `replies`.
static inline void choices_add(Choices *choices, Bitboard places, Outcomes replies) {
    for (int step = 0; step < OUTCOME_STEPS; step++) {
        choices->best.above[step] |= places & ~replies.above[OUTCOME_STEPS - 1 - step];
    }
    choices->places |= places;
}

// A row is a Placement, in any order and colours, whose last square does not count.
static inline int row_last(const Placement *row) {
    return row->ending.count - 1;
}

// The squares of all the men but the last.
static inline Bitboard row_occupied(const Placement *row) {
    Bitboard occupied = 0;
    for (int i = 0; i < row_last(row); i++) {
        occupied |= bb_of(row->squares[i]);
    }
    return occupied;
}

// Where the last man can stand: nowhere if the others' squares are impossible.
static inline Bitboard row_places(const Placement *row) {
    Bitboard occupied = 0;
    for (int i = 0; i < row_last(row); i++) {
        Bitboard square = bb_of(row->squares[i]);
        if (!(square & man_squares(row->ending.men[i]) & ~occupied)) {
            return 0;
        }
        occupied |= square;
    }
    return man_squares(row->ending.men[row_last(row)]) & ~occupied;
}

ALWAYS_INLINE Bitboard man_attacks(Piece man, int from, Bitboard occupied) {
    switch (piece_role(man)) {
    case PAWN:
        return pawns64_attacks(bb_of(from), piece_color(man));
    case KNIGHT:
        return attacks64_knight(from);
    case BISHOP:
        return attacks64_diagonal(from, occupied);
    case ROOK:
        return attacks64_straight(from, occupied);
    case QUEEN:
        return attacks64_diagonal(from, occupied) | attacks64_straight(from, occupied);
    default:
        return attacks64_king(from);
    }
}

// The empty squares that a piece other than a pawn can move to from any of `origins`.
ALWAYS_INLINE Bitboard role_spread(Role role, Bitboard origins, Bitboard empty) {
    Quad up = quad_repeat(origins);
    Quad down = up;
    if (role == KNIGHT) {
        return empty &
               quad_union(quad_or(quad_step(up, KNIGHT_STEPS), quad_step(down, KNIGHT_STEPS + 4)));
    }
    if (role != KING) {
        Bitboard straight = role_slides(role, false) ? origins : 0;
        Bitboard diagonal = role_slides(role, true) ? origins : 0;
        Quad sliders = quad_of(straight, diagonal, straight, diagonal);
        up = quad_fill(sliders, quad_repeat(empty), LINE_STEPS);
        down = quad_fill(sliders, quad_repeat(empty), LINE_STEPS + 4);
    }
    return empty & quad_union(quad_or(quad_step(up, LINE_STEPS), quad_step(down, LINE_STEPS + 4)));
}
