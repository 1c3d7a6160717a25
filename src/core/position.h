// The plain position that every variant shares. Searches pack it into boards of their own.
#pragma once

#include "base/error.h"
#include "core/move.h"
#include "core/outcome.h"

typedef struct Rules Rules;

enum {
    CASTLE_WHITE_SHORT = 1,
    CASTLE_WHITE_LONG = 2,
    CASTLE_BLACK_SHORT = 4,
    CASTLE_BLACK_LONG = 8
};

typedef struct Position {
    Piece squares[SQUARE_COUNT];
    const Rules *rules;
    Color side;
    uint8_t castling; // CASTLE_ rights
    // A bit for each file where the capture is legal or, inside a series, where a pawn of the mover
    // has just passed.
    uint8_t en_passant;
    int clock;  // plies, or series, since a capture or pawn move
    int number; // the move number, which in a series game is the series' length
    int played; // moves already made in the series
} Position;

// A hash of what makes two positions a repetition: pieces, side to move and rights. It takes the
// place of a Zobrist key, but is not incremental: it is XXH3 over the squares, computed afresh. The
// searches hash their own bitboards instead.
uint64_t position_key(const Position *position);

// The rank of the squares that `en_passant` stands for.
static inline int position_passed_rank(const Position *position) {
    return (position->side == WHITE) == (position->played == 0) ? 5 : 2;
}

// The position after so many legal moves.
Position position_after(Position position, const Move *moves, int count);

int position_count_men(const Position *position);

// Whether the move takes a piece, en passant included.
bool position_is_capture(const Position *position, Move move);

// The moves that remain of the current turn: 1 outside series games.
int position_moves_left(const Position *position);

// Whether the last series has been played, so that no move may follow.
bool position_is_past_series_limit(const Position *position);

// The moves that may be played now: all of them for NO_SQUARE, or those that end on `to`.
bool position_moves(const Position *position, Square to, MoveList *moves, Error *error);

// Whether some sequence of legal moves could still win for `color`; true when in doubt.
// `outcome` is the position's own.
bool position_can_win(const Position *position, Outcome outcome, Color color);
