// Tremendous Chess on 256-bit boards.
#pragma once

#include "board/attacks256.h"
#include "core/position.h"

// A king is the piece of its colour that is in none of the sets by role.
typedef struct TremendousMen {
    Bits256 colors[2];
    Bits256 knights;
    Bits256 diagonal; // bishops and queens
    Bits256 straight; // rooks and queens
} TremendousMen;

typedef struct TremendousBoard {
    TremendousMen men;
    Square kings[2];
    Color side;
    int series;
    int played;
} TremendousBoard;

// The position must have one king a side.
TremendousBoard tremendous_board_of(const Position *position);

// Whether the king of `color` is attacked.
bool tremendous_in_check(const TremendousBoard *board, Color color);

// Moves a piece, taking whatever is on its target, and leaves the turn as it is.
void tremendous_move_piece(TremendousBoard *board, Move move);

// Advances the series by one move. A check always ends it, since an early one must be mate.
void tremendous_count_move(TremendousBoard *board, bool gives_check);

static inline void tremendous_play(TremendousBoard *board, Move move, bool gives_check) {
    tremendous_move_piece(board, move);
    tremendous_count_move(board, gives_check);
}

// Whether a bare king faces a king with nothing else, one knight, or only bishops of one shade.
bool tremendous_is_dead(const TremendousBoard *board);

static inline bool tremendous_is_last_move(const TremendousBoard *board) {
    return board->played + 1 == board->series;
}

ALWAYS_INLINE Bits256 tremendous_occupied(const TremendousBoard *board) {
    return bits256_or(board->men.colors[WHITE], board->men.colors[BLACK]);
}

// The pieces of both colours that slide in a direction.
ALWAYS_INLINE const Bits256 *tremendous_sliders(const TremendousBoard *board, int direction) {
    return direction_is_diagonal(direction) ? &board->men.diagonal : &board->men.straight;
}

static inline Piece tremendous_piece_at(const TremendousBoard *board, Square square) {
    static const Role ROLES[] = {KING, KNIGHT, BISHOP, NO_ROLE, ROOK, NO_ROLE, QUEEN, NO_ROLE};
    const TremendousMen *men = &board->men;
    bool is_black = bits256_has(&men->colors[BLACK], square);
    if (!is_black && !bits256_has(&men->colors[WHITE], square)) {
        return NO_PIECE;
    }
    int sets = bits256_has(&men->knights, square) | bits256_has(&men->diagonal, square) << 1 |
               bits256_has(&men->straight, square) << 2;
    return piece_of(is_black ? BLACK : WHITE, ROLES[sets]);
}
