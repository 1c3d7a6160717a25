// The part of the evaluation that adds up piece by piece: material, and who stands near whose king.
#pragma once

#include "base/random.h"
#include "rules/series/board.h"
#include "series/eval/weights.h"

// What each piece on each square is worth to the player of a series, judged by where the kings
// stand at its start. With it a move is scored without being played.
typedef struct Guide {
    int16_t values[PIECE_COUNT][SQUARE_COUNT];
} Guide;

// For the side to move, with each value off by up to `noise`.
void guide_fill(Guide *guide, const Weights *weights, const SeriesBoard *board, int noise,
                Random *random);

// The sum for `player`, by where the kings stand now.
int guide_total(const Weights *weights, const SeriesBoard *board, Color player);

// A capture en passant and the rook's part in castling are not counted.
static inline int guide_gain(const Guide *guide, const SeriesBoard *board, Move move) {
    Piece piece = piece_of(board->side, series_role_at(board, move.from));
    Piece arriving = move.promotion ? piece_of(board->side, (Role)move.promotion) : piece;
    return guide->values[arriving][move.to] - guide->values[piece][move.from] -
           guide->values[series_piece_at(board, move.to)][move.to];
}
