#include "losing/tablebase/index.h"

#define NOT_ABOVE_DIAGONAL UINT64_C(0x80c0e0f0f8fcfeff)

// The squares that symmetry brings to this slot or a later one.
static Bitboard squares_from_slot(bool has_pawns, int slot) {
    static const Bitboard FOR_PIECES[PIECE_SLOTS] = {
        0xffffffffffffffff, 0x7effffffffffff7e, 0x3c7effffffff7e3c, 0x3c3cffffffff3c3c,
        0x183c7effff7e3c18, 0x18183cffff3c1818, 0x181818ffff181818, 0x0018187e7e181800,
        0x0000183c3c180000, 0x0000001818000000};
    static const Bitboard INNER_FILES[] = {0xff, 0x7e, 0x3c, 0x18};
    return has_pawns ? (BB_ALL << 8 | INNER_FILES[slot % 4]) << 8 * (slot / 4 + 1)
                     : FOR_PIECES[slot];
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

Bitboard index_used_positions(const Ending *ending, size_t group) {
    int squares[MAX_TABLE_MEN];
    int last = ending->count - 1;
    index_group_squares(ending, group, squares);
    for (int man = 1; man < last; man++) {
        if (!(used_squares(ending, squares, man) & bb_of(squares[man]))) {
            return 0;
        }
    }
    return used_squares(ending, squares, last);
}

LosingBoard index_board(const Ending *ending, Color side, size_t index) {
    int squares[MAX_TABLE_MEN];
    index_group_squares(ending, index / 64, squares);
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

// White's pawns go from the last square to the first.
size_t index_group_in_pawn_order(const Ending *ending, size_t place) {
    size_t slot_groups = (size_t)1 << 6 * (ending->count - 2);
    size_t slot = place / slot_groups;
    size_t rest = place % slot_groups;
    for (int man = 1; man < ending->count - 1; man++) {
        size_t digit = (size_t)63 << 6 * (ending->count - 2 - man);
        rest ^= ending->men[man] == piece_of(WHITE, PAWN) ? digit : 0;
    }
    return (ending->men[0] == piece_of(WHITE, PAWN) ? PAWN_SLOTS - 1 - slot : slot) * slot_groups +
           rest;
}
