#include "losing/tablebase/index.h"

#define NOT_ABOVE_DIAGONAL UINT64_C(0x80c0e0f0f8fcfeff)

static Bitboard squares_from_slot(bool has_pawns, int slot) {
    Bitboard squares = 0;
    for (int square = 0; square < 64; square++) {
        squares |= index_slot(has_pawns, square) >= slot ? bb_of(square) : 0;
    }
    return squares;
}

// Where a man after the first may stand, given those before it.
static Bitboard used_squares(const Ending *ending, const int *squares, int man) {
    Bitboard used = man_squares(ending->men[man]);
    for (int i = 0; i < man; i++) {
        used &= ~bb_of(squares[i]);
    }
    if (man == 1 && index_folds_second_man(ending, squares[0])) {
        used &= NOT_ABOVE_DIAGONAL;
    }
    if (man > 1 && ending->men[man] == ending->men[man - 1]) {
        used &= BB_ALL << squares[man - 1];
    }
    if (ending->men[man] == ending->men[0]) {
        bool has_pawns = ending_has_pawns(ending);
        used &= squares_from_slot(has_pawns, index_slot(has_pawns, squares[0]));
    }
    return used;
}

Bitboard index_used_places(const Ending *ending, size_t row) {
    int squares[MAX_INDEXED_MEN];
    int last = ending->count - 1;
    index_row_squares(ending, row, squares);
    for (int man = 1; man < last; man++) {
        if (!(used_squares(ending, squares, man) & bb_of(squares[man]))) {
            return 0;
        }
    }
    return used_squares(ending, squares, last);
}

LosingBoard index_board(const Ending *ending, Color side, size_t index) {
    int squares[MAX_INDEXED_MEN];
    index_row_squares(ending, index / 64, squares);
    squares[ending->count - 1] = (int)(index % 64);
    LosingBoard board = {.side = side, .en_passant = NO_SQUARE};
    for (int i = 0; i < ending->count; i++) {
        Bitboard square = bb_of(squares[i]);
        board.men.colors[piece_color(ending->men[i])] |= square;
        board.men.pawns |= square;
        if (piece_role(ending->men[i]) != PAWN) {
            losing_promote(&board.men, square, piece_role(ending->men[i]));
        }
    }
    return board;
}
