// The handcrafted evaluation of the series games: a piece-square table, and king safety measured by
// the cost of mating plans.
#pragma once

#include "series/eval/weights.h"
#include "series/mate/plan.h"

// What each piece on each square is worth to the player of a series, given where the kings stand at
// its start. With it a move is scored without being played.
typedef struct PieceSquareTable {
    int16_t values[PIECE_COUNT][SQUARE_COUNT];
} PieceSquareTable;

// For the side to move, with each value off by up to `noise`.
#define psqt_fill SIMD_NAME(psqt_fill)
void psqt_fill(PieceSquareTable *psqt, const SeriesWeights *weights, const SeriesBoard *board,
               int noise, Random *random);

// A capture en passant and the rook's part in castling are not counted.
static inline int psqt_gain(const PieceSquareTable *psqt, const SeriesBoard *board, Move move) {
    Piece piece = piece_of(board->side, series_role_at(board, move.from));
    Piece arriving = move.promotion ? piece_of(board->side, (Role)move.promotion) : piece;
    return psqt->values[arriving][move.to] - psqt->values[piece][move.from] -
           psqt->values[series_piece_at(board, move.to)][move.to];
}

typedef struct KingDanger {
    int penalty;
    PatternRanking patterns; // the opponent's cheapest, which can be reused in similar positions
} KingDanger;

typedef struct DangerRequest {
    const SeriesWeights *weights;
    const SeriesBoard *board;
    Color player;
    int series;                           // the number of the player's series
    const PatternRanking *known_patterns; // the only patterns to consider, or NULL for all
} DangerRequest;

// King safety: what the player has to fear from the next series, if the present one ended with the
// pieces as they stand. The planner is only scratch space.
#define eval_king_danger SIMD_NAME(eval_king_danger)
void eval_king_danger(const DangerRequest *request, Planner *planner, KingDanger *danger);

// The static evaluation of a finished series, for its player.
#define eval_series SIMD_NAME(eval_series)
int eval_series(const SeriesWeights *weights, const SeriesBoard *end, Planner *planner);
