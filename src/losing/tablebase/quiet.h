// Moves that neither take nor move a pawn, for all the places of a row at once. Each can be taken
// back by another, so one set of steps serves both directions.
#pragma once

#include "losing/tablebase/exits.h"

// For a row in an Ending's order, with its first man on a slot.
static inline int row_number(const Placement *row) {
    int number = index_slot(ending_has_pawns(&row->ending), row->squares[0]);
    for (int i = 1; i < row_last(row); i++) {
        number = number * 64 + row->squares[i];
    }
    return number;
}

static inline Bitboard swap_bits(Bitboard bits, Bitboard lower, int distance) {
    Bitboard differences = (bits ^ bits >> distance) & lower;
    return bits ^ differences ^ differences << distance;
}

static inline Bitboard places_transposed(Bitboard places) {
    places = swap_bits(places, UINT64_C(0x00000000f0f0f0f0), 28);
    places = swap_bits(places, UINT64_C(0x0000cccc0000cccc), 14);
    return swap_bits(places, UINT64_C(0x00aa00aa00aa00aa), 7);
}

static inline Bitboard places_mirrored(Bitboard places, Symmetry symmetry) {
    if (symmetry & MIRROR_FILES) {
        places = swap_bits(places, UINT64_C(0x0f0f0f0f0f0f0f0f), 4);
        places = swap_bits(places, UINT64_C(0x3333333333333333), 2);
        places = swap_bits(places, UINT64_C(0x5555555555555555), 1);
    }
    return symmetry & MIRROR_RANKS ? __builtin_bswap64(places) : places;
}

static inline Bitboard places_transformed(Bitboard places, Symmetry symmetry) {
    places = places_mirrored(places, symmetry);
    return symmetry & TRANSPOSE ? places_transposed(places) : places;
}

static inline Bitboard places_restored(Bitboard places, Symmetry symmetry) {
    return places_mirrored(symmetry & TRANSPOSE ? places_transposed(places) : places, symmetry);
}

// The row in which the first man, a piece, has moved and the board has been turned to suit it.
static inline int turned_row(const Placement *row, int to, Symmetry symmetry) {
    int number = index_slot(false, to);
    for (int i = 1; i < row_last(row); i++) {
        number = number * 64 + square_transformed(row->squares[i], symmetry);
    }
    return number;
}

// The same for any other man but the last.
static inline int shifted_row(const Placement *row, int number, int man, int to) {
    return number + (to - row->squares[man]) * (1 << 6 * (row_last(row) - 1 - man));
}

static inline bool is_mover_piece(const Placement *row, int man) {
    Piece piece = row->ending.men[man];
    return piece_color(piece) == row->side && piece_role(piece) != PAWN;
}

// Where a man can go if the last one is not in its way.
ALWAYS_INLINE Bitboard quiet_targets(const Placement *row, int man, Bitboard occupied) {
    return is_mover_piece(row, man)
               ? man_attacks(row->ending.men[man], row->squares[man], occupied) & ~occupied
               : 0;
}

ALWAYS_INLINE Bitboard quiet_spread_last(const Placement *row, Bitboard origins,
                                         Bitboard occupied) {
    int last = row_last(row);
    return is_mover_piece(row, last)
               ? role_spread(piece_role(row->ending.men[last]), origins, ~occupied)
               : 0;
}

// The places in which the mover has a quiet move.
static inline Bitboard quiet_movers(const Placement *row) {
    Bitboard occupied = row_occupied(row);
    Bitboard movers = quiet_spread_last(row, ~occupied, occupied);
    for (int man = 0; man < row_last(row); man++) {
        if (!is_mover_piece(row, man)) {
            continue;
        }
        // On a full board a piece attacks just its first steps, and any one of them will do.
        Bitboard steps = man_attacks(row->ending.men[man], row->squares[man], BB_ALL) & ~occupied;
        while (steps && ~movers) {
            movers |= ~bb_of(bb_pop(&steps));
        }
    }
    return movers;
}

// Marks the `quiet` places from which the row's side can move into `places`.
static inline void quiet_mark_origins(const Groundwork *groundwork, const Placement *row,
                                      int number, Bitboard places, const Bitboard *quiet,
                                      Bitboard *marks) {
    Bitboard occupied = row_occupied(row);
    marks[number] |= quiet_spread_last(row, places, occupied) & quiet[number];
    for (Bitboard targets = quiet_targets(row, 0, occupied); targets;) {
        int to = bb_pop(&targets);
        Symmetry symmetry = index_symmetry(false, to);
        Bitboard origins =
            places_transformed(places & ~groundwork->paths[row->squares[0]][to], symmetry);
        int origin = turned_row(row, to, symmetry);
        marks[origin] |= origins & quiet[origin];
        if (is_on_diagonal(square_transformed(to, symmetry))) { // both images have a row
            origin = turned_row(row, to, symmetry | TRANSPOSE);
            marks[origin] |= places_transposed(origins) & quiet[origin];
        }
    }
    for (int man = 1; man < row_last(row); man++) {
        const Bitboard *paths = groundwork->paths[row->squares[man]];
        for (Bitboard targets = quiet_targets(row, man, occupied); targets;) {
            int to = bb_pop(&targets);
            int origin = shifted_row(row, number, man, to);
            marks[origin] |= places & ~paths[to] & quiet[origin];
        }
    }
}

// Those of `places` in which every quiet move leads into `bounds`.
static inline Bitboard quiet_confined(const Groundwork *groundwork, const Placement *row,
                                      int number, Bitboard places, const Bitboard *bounds) {
    Bitboard occupied = row_occupied(row);
    places &= ~quiet_spread_last(row, ~bounds[number] & ~occupied, occupied);
    for (int man = row_last(row) - 1; places && man > 0; man--) {
        const Bitboard *paths = groundwork->paths[row->squares[man]];
        for (Bitboard targets = quiet_targets(row, man, occupied); places && targets;) {
            int to = bb_pop(&targets);
            places &= bounds[shifted_row(row, number, man, to)] | paths[to];
        }
    }
    for (Bitboard targets = places ? quiet_targets(row, 0, occupied) : 0; places && targets;) {
        int to = bb_pop(&targets);
        Symmetry symmetry = index_symmetry(false, to);
        places &= places_restored(bounds[turned_row(row, to, symmetry)], symmetry) |
                  groundwork->paths[row->squares[0]][to];
    }
    return places;
}
