// Where a position lies in its table. The first man is brought by symmetry to one of a few slots,
// and each other man has all 64 squares. The 64 places of the last man make up a row.
#pragma once

#include "losing/tablebase/ending.h"
#include "rules/losing/board.h"

// A pawn's slots are a2 to d7, and a piece's are the triangle a1, d1, d4.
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

// What brings the first man from this square to a slot.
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

static inline size_t index_rows(const Ending *ending) {
    size_t rows = ending_has_pawns(ending) ? PAWN_SLOTS : PIECE_SLOTS;
    for (int man = 1; man < ending->count - 1; man++) {
        rows *= 64;
    }
    return rows;
}

// The squares of all the men but the last.
static inline void index_row_squares(const Ending *ending, size_t row, int *squares) {
    static const uint8_t TRIANGLE[PIECE_SLOTS] = {0, 1, 9, 2, 10, 18, 3, 11, 19, 27};
    for (int i = ending->count - 2; i > 0; i--, row /= 64) {
        squares[i] = (int)(row % 64);
    }
    squares[0] = ending_has_pawns(ending) ? (int)(8 + row / 4 * 8 + row % 4) : TRIANGLE[row];
}

// With the first man on the diagonal, a second man without a twin after it is kept off the squares
// above that.
static inline bool index_folds_second_man(const Ending *ending, int first_square) {
    return !ending_has_pawns(ending) && is_on_diagonal(first_square) &&
           (ending->count == 2 || ending->men[1] != ending->men[2]);
}

// The place of a normalised position among those with its side to move.
static inline size_t index_of(const Placement *placement) {
    const Ending *ending = &placement->ending;
    bool has_pawns = ending_has_pawns(ending);
    int squares[MAX_INDEXED_MEN];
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
    return index;
}

static inline Bitboard man_squares(Piece man) {
    return piece_role(man) == PAWN ? ~BB_END_RANKS : BB_ALL;
}

// The places in a row that index_of can give. The others are impossible, or repeat one of these.
Bitboard index_used_places(const Ending *ending, size_t row);

// The position at a place that is used.
LosingBoard index_board(const Ending *ending, Color side, size_t index);

// Calls for a board of at most MAX_INDEXED_MEN men.
static inline Placement placement_of(const LosingBoard *board) {
    const Planes *men = &board->men;
    // The three bits of each man's Role.
    Bitboard ones = men->pawns | men->diagonal;
    Bitboard twos = men->knights | men->kings | (men->diagonal & ~men->straight);
    Bitboard fours = men->straight | men->kings;
    Placement placement = {.side = board->side};
    for (Bitboard left = losing_occupied(board); left; placement.ending.count++) {
        int square = bb_pop(&left);
        Role role =
            (Role)((ones >> square & 1) | (twos >> square & 1) << 1 | (fours >> square & 1) << 2);
        placement.squares[placement.ending.count] = square;
        placement.ending.men[placement.ending.count] =
            piece_of((Color)(men->colors[BLACK] >> square & 1), role);
    }
    return placement;
}
