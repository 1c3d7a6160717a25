// The index, which maps a position to its entry in its ending's table.
//
// The board's symmetry brings the first man to one of a few slots, and each other man is a digit in
// base 64, so the index is cheap but has gaps. A *group* is 64 consecutive indices: the positions
// that differ only in the last man's square. Any set of them is a bitboard, which lets the
// generator work on a whole group at once.
#pragma once

#include "losing/tablebase/ending.h"

// Where both sides have the same men, only White to move is stored.
static inline int ending_stored_sides(const Ending *ending) {
    return ending_balance(ending) == 0 ? 1 : 2;
}

// The squares to which symmetry brings the first man, numbered as slots: a2 to d7 for a pawn, and
// the triangle a1-d1-d4 for a piece.
enum { PAWN_SLOTS = 24, PIECE_SLOTS = 10 };

// One of the board's eight symmetries, as the steps to take, in this order.
typedef enum Symmetry { MIRROR_FILES = 7, MIRROR_RANKS = 56, TRANSPOSE = 64 } Symmetry;

static inline int square_transformed(int square, Symmetry symmetry) {
    square ^= (int)symmetry & 63;
    return symmetry & TRANSPOSE ? (square >> 3 | square << 3) & 63 : square;
}

static inline bool is_on_diagonal(int square) {
    return square >> 3 == (square & 7);
}

static inline bool is_above_diagonal(int square) {
    return square >> 3 > (square & 7);
}

// The symmetry that brings the first man from this square to a slot.
static inline Symmetry index_symmetry(bool has_pawns, int square) {
    int symmetry = square & 4 ? MIRROR_FILES : 0;
    if (!has_pawns) {
        symmetry |= square & 32 ? MIRROR_RANKS : 0;
        symmetry |= is_above_diagonal(square ^ symmetry) ? TRANSPOSE : 0;
    }
    return (Symmetry)symmetry;
}

// The slot that this square is brought to.
static inline int index_slot(bool has_pawns, int square) {
    square = square_transformed(square, index_symmetry(has_pawns, square));
    int file = square & 7;
    int rank = square >> 3;
    return has_pawns ? (rank - 1) * 4 + file : file * (file + 1) / 2 + rank;
}

// The number of groups with one side to move.
static inline size_t index_groups(const Ending *ending) {
    size_t groups = ending_has_pawns(ending) ? PAWN_SLOTS : PIECE_SLOTS;
    for (int man = 1; man < ending->count - 1; man++) {
        groups *= 64;
    }
    return groups;
}

// The squares that a group shares: those of all the men but the last.
static inline void index_group_squares(const Ending *ending, size_t group, int *squares) {
    static const uint8_t TRIANGLE[PIECE_SLOTS] = {0, 1, 9, 2, 10, 18, 3, 11, 19, 27};
    for (int i = ending->count - 2; i > 0; i--, group /= 64) {
        squares[i] = (int)(group % 64);
    }
    squares[0] = ending_has_pawns(ending) ? (int)(8 + group / 4 * 8 + group % 4) : TRIANGLE[group];
}

// A first man on the a1-h8 diagonal leaves one symmetry unused. It serves to keep the second man on
// or below that diagonal, unless the third man is of the same kind.
static inline bool index_folds_second_man(const Ending *ending, int first_square) {
    return !ending_has_pawns(ending) && is_on_diagonal(first_square) &&
           (ending->count == 2 || ending->men[1] != ending->men[2]);
}

// The index of a normalised position among those with its side to move, and the symmetry that gives
// it.
ALWAYS_INLINE size_t index_with_symmetry(const Placement *placement, Symmetry *used) {
    const Ending *ending = &placement->ending;
    bool has_pawns = ending_has_pawns(ending);
    int squares[MAX_TABLE_MEN];
    memcpy(squares, placement->squares, sizeof squares);
    for (int i = 1; i < ending->count && ending->men[i] == ending->men[0]; i++) {
        if (index_slot(has_pawns, squares[i]) < index_slot(has_pawns, squares[0])) {
            int first = squares[0];
            squares[0] = squares[i];
            squares[i] = first;
        }
    }
    Symmetry symmetry = index_symmetry(has_pawns, squares[0]);
    if (index_folds_second_man(ending, square_transformed(squares[0], symmetry)) &&
        is_above_diagonal(square_transformed(squares[1], symmetry))) {
        symmetry |= TRANSPOSE;
    }
    for (int i = 1; i < ending->count; i++) {
        squares[i] = square_transformed(squares[i], symmetry);
        for (int j = i; j > 1 && ending->men[j] == ending->men[j - 1]; j--) {
            int low = min_int(squares[j - 1], squares[j]);
            squares[j] = max_int(squares[j - 1], squares[j]);
            squares[j - 1] = low;
        }
    }
    size_t index = (size_t)index_slot(has_pawns, squares[0]);
    for (int i = 1; i < ending->count; i++) {
        index = index * 64 + (size_t)squares[i];
    }
    *used = symmetry;
    return index;
}

ALWAYS_INLINE size_t index_of(const Placement *placement) {
    return index_with_symmetry(placement, &(Symmetry){0});
}

// The index within the whole table, where Black to move follows White to move.
ALWAYS_INLINE size_t index_in_table(const Placement *placement) {
    return placement->side * index_groups(&placement->ending) * 64 + index_of(placement);
}

// The groups of one side in an order in which a pawn move leads to an earlier one: this gives the
// group at a `place` in that order.
size_t index_group_in_pawn_order(const Ending *ending, size_t place);

// Where a man may stand.
static inline Bitboard man_squares(Piece man) {
    return piece_role(man) == PAWN ? ~BB_END_RANKS : BB_ALL;
}

// The positions of a group that index_of can give. The others are illegal, or duplicates of these.
Bitboard index_used_positions(const Ending *ending, size_t group);

// The inverse of index_of, for an index that is used.
LosingBoard index_board(const Ending *ending, Color side, size_t index);
