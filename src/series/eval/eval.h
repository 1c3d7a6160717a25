// The evaluation of the series games: the network's outputs, and the scores that are made of them.
// It is not symmetric: it judges the end of a series for its player, and the opponent moves next.
#pragma once

#include "core/search.h"
#include "series/eval/features.h"
#include "series/eval/weights.h"

typedef struct SeriesEvaluator {
    const SeriesNetwork *network;
    const SeriesWeights *weights;
} SeriesEvaluator;

// The sums of the weights of what each king sees: the player's first.
typedef struct ViewSums {
    _Alignas(32) float units[VIEW_UNITS];
} ViewSums;

// The accumulators of one position, from which those of its neighbours follow quickly.
typedef struct SeriesAccumulator {
    const SeriesNetwork *network;
    const SeriesBoard *board;
    KingView views[2];
    ViewSums sums;
} SeriesAccumulator;

#define series_accumulate SIMD_NAME(series_accumulate)
void series_accumulate(SeriesAccumulator *accumulator, const SeriesNetwork *network,
                       const SeriesBoard *board, Color player);

// The sums of another position, with the same player.
#define series_reaccumulate SIMD_NAME(series_reaccumulate)
void series_reaccumulate(const SeriesAccumulator *accumulator, const SeriesBoard *board,
                         ViewSums *sums);

typedef struct SeriesJudgement {
    float outputs[SERIES_OUTPUTS];
} SeriesJudgement;

// The main head. It also writes its layers, for training.
typedef struct HeadLayers {
    _Alignas(32) float inputs[HEAD_INPUTS];
    float hidden[HEAD_WIDTH];
} HeadLayers;

#define head_judge SIMD_NAME(head_judge)
SeriesJudgement head_judge(const SeriesNetwork *network, const ViewSums *sums, const Attack *attack,
                           HeadLayers *layers);

#define quick_judge SIMD_NAME(quick_judge)
SeriesJudgement quick_judge(const SeriesNetwork *network, const ViewSums *sums, int next_series);

// In centipawns: the terms of a SeriesEvaluation together, without material.
#define judgement_score SIMD_NAME(judgement_score)
int judgement_score(SeriesEvaluator evaluator, SeriesJudgement judgement);

// Scores the moves of one position by the quick head, whose outputs it weighs as the main head's
// count there.
typedef struct MoveScorer {
    ViewSums slopes;
    const SeriesAccumulator *accumulator;
    float base;
} MoveScorer;

#define move_scorer_start SIMD_NAME(move_scorer_start)
void move_scorer_start(MoveScorer *scorer, const SeriesAccumulator *accumulator,
                       SeriesEvaluator evaluator, SeriesJudgement judgement);

// In centipawns. A move of the king counts for its capture alone, as it changes the whole view.
#define move_scorer_gain SIMD_NAME(move_scorer_gain)
int move_scorer_gain(const MoveScorer *scorer, Move move);

// The same for replacing whatever is on a square by a piece, or by NO_PIECE.
#define move_scorer_put SIMD_NAME(move_scorer_put)
int move_scorer_put(const MoveScorer *scorer, Piece piece, Square square);

// Bonuses for pieces on squares, for the player, beside the network's score. The network cannot
// tell won positions apart, so they hold a little for material.
typedef struct PieceSquareTable {
    int16_t values[PIECE_COUNT][SQUARE_COUNT];
} PieceSquareTable;

// For the side to move, with each value off by up to `noise`.
#define psqt_fill SIMD_NAME(psqt_fill)
void psqt_fill(PieceSquareTable *psqt, const SeriesWeights *weights, const SeriesBoard *board,
               int noise, Random *random);

// Adds up to `noise` for the pieces of the side to move, on the squares near their king.
#define psqt_shake_shelter SIMD_NAME(psqt_shake_shelter)
void psqt_shake_shelter(PieceSquareTable *psqt, const SeriesBoard *board, int noise,
                        Random *random);

// A capture en passant and the rook's part in castling are not counted.
static inline int psqt_gain(const PieceSquareTable *psqt, const SeriesBoard *board, Move move) {
    Piece piece = piece_of(board->side, series_role_at(board, move.from));
    Piece arriving = move.promotion ? piece_of(board->side, (Role)move.promotion) : piece;
    return psqt->values[arriving][move.to] - psqt->values[piece][move.from] -
           psqt->values[series_piece_at(board, move.to)][move.to];
}

typedef struct SeriesEvaluation {
    SeriesJudgement judgement;
    int value;  // in centipawns, if the next series does not mate
    int danger; // the penalty for the risk that it does
} SeriesEvaluation;

// The static evaluation of a finished series, for its player. The work is charged to the budget.
SIMD_DECLARE(SeriesEvaluation, eval_series, SeriesEvaluator evaluator, const SeriesBoard *end,
             Budget *budget);
