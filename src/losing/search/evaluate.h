// A simple evaluation for positions without a capture. Its weights are untuned.
#pragma once

#include "rules/losing/moves.h"

// A player with a choice is safe, and one without it is soon led into a forced loss. So room to
// move counts for most, and a king, which makes waiting moves, is worth keeping. Bishops and queens
// are easily made to take, and cost more than the room that they give.
ALWAYS_INLINE int losing_evaluate_side(const LosingBoard *board, Color color) {
    enum { SQUARE_REACHED = 6, PAWN_STEP = 10, FIRST_KING = 50, DIAGONAL_PIECE = -30, MAN = -5 };
    const Planes *men = &board->men;
    Bits64 own = men->colors[color];
    Bits64 reached = losing_reach(board, color).all & ~losing_occupied(board);
    return SQUARE_REACHED * bits64_count(reached) +
           PAWN_STEP * bits64_count(losing_pawn_steps(board, color).first) +
           (own & men->kings ? FIRST_KING : 0) +
           DIAGONAL_PIECE * bits64_count(own & men->diagonal) + MAN * bits64_count(own);
}

// In centipawns for the side to move.
ALWAYS_INLINE int losing_evaluate(const LosingBoard *board) {
    return losing_evaluate_side(board, board->side) -
           losing_evaluate_side(board, opponent_of(board->side));
}
