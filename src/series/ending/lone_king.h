// How a lone king moves, as sets of squares.
#pragma once

#include "rules/series/board.h"

static inline bool king_is_lone(const SeriesBoard *board, Color color) {
    return bb256_count(board->men.colors[color]) == 1;
}

// The squares that are a king's move away from some square of a set.
ALWAYS_INLINE Bitboard256 king_steps(Bitboard256 squares) {
    Bitboard256 beside = bb256_beside(squares, 1);
    return bb256_or(beside, bb256_above_and_below(bb256_or(squares, beside), 1));
}

// The squares that the king of the side to move may enter, those of unguarded men included.
ALWAYS_INLINE Bitboard256 lone_king_squares(const SeriesBoard *board) {
    Color attacker = opponent_of(board->side);
    return bb256_without(series_inside(board), bb256_or(series_attacked_by(board, attacker),
                                                        tables256.square[board->kings[attacker]]));
}

// In half squares, along the files and the ranks together.
static inline int distance_from_centre(Square square, int size) {
    return abs(2 * file_of(square) + 1 - size) + abs(2 * rank_of(square) + 1 - size);
}
