#include "series/eval/eval.h"

#include <math.h>
#include <string.h>

#include "base/lanes.h"

enum { MAX_TERM = 5000, NODES_PER_EVALUATION = 4 };

ALWAYS_INLINE const float *row_of(const SeriesAccumulator *accumulator, int view, Piece piece,
                                  Square square) {
    return accumulator->network
        ->view_weights[view_feature(&accumulator->views[view], piece, square)];
}

static void sum_view(const SeriesNetwork *network, const KingView *view, const SeriesBoard *board,
                     float *units) {
    float sums[VIEW_WIDTH] = {0};
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Role role = PAWN; role <= KING; role++) {
            const float(*rows)[VIEW_WIDTH] =
                &network->view_weights[view_kind(view, piece_of(color, role)) * VIEW_CELLS];
            Bitboard256 pieces = series_men_of(board, color, role);
            for (int word = 0; word < 4; word++) {
                for (uint64_t bits = pieces.words[word]; bits; bits &= bits - 1) {
                    row_add(sums, rows[view->cells[64 * word + __builtin_ctzll(bits)]], 1,
                            VIEW_WIDTH);
                }
            }
        }
    }
    memcpy(units, sums, sizeof sums);
}

void series_accumulate(SeriesAccumulator *accumulator, const SeriesNetwork *network,
                       const SeriesBoard *board, Color player) {
    accumulator->network = network;
    accumulator->board = board;
    for (int view = 0; view < 2; view++) {
        view_start(&accumulator->views[view], board, view ? opponent_of(player) : player);
        sum_view(network, &accumulator->views[view], board,
                 &accumulator->sums.units[view * VIEW_WIDTH]);
    }
}

ALWAYS_INLINE void add_piece(const SeriesAccumulator *accumulator, Piece piece, Square square,
                             float sign, ViewSums *sums) {
    if (piece != NO_PIECE) {
        row_add(sums->units, row_of(accumulator, 0, piece, square), sign, VIEW_WIDTH);
        row_add(sums->units + VIEW_WIDTH, row_of(accumulator, 1, piece, square), sign, VIEW_WIDTH);
    }
}

ALWAYS_INLINE Bitboard256 differences(Bitboard256 a, Bitboard256 b) {
    return bb256_or(bb256_without(a, b), bb256_without(b, a));
}

void series_reaccumulate(const SeriesAccumulator *accumulator, const SeriesBoard *board,
                         ViewSums *sums) {
    const SeriesBoard *old = accumulator->board;
    Bitboard256 changed =
        bb256_or(bb256_or(differences(old->men.colors[WHITE], board->men.colors[WHITE]),
                          differences(old->men.colors[BLACK], board->men.colors[BLACK])),
                 bb256_or(bb256_or(differences(old->men.pawns, board->men.pawns),
                                   differences(old->men.knights, board->men.knights)),
                          bb256_or(differences(old->men.diagonal, board->men.diagonal),
                                   differences(old->men.straight, board->men.straight))));
    *sums = accumulator->sums;
    FOR_EACH_SQUARE(square, changed) {
        add_piece(accumulator, series_piece_at(old, square), square, -1, sums);
        add_piece(accumulator, series_piece_at(board, square), square, 1, sums);
    }
    Color player = accumulator->views[0].color;
    if (board->kings[player] != old->kings[player]) {
        KingView view;
        view_start(&view, board, player);
        sum_view(accumulator->network, &view, board, sums->units);
    }
}

SeriesJudgement head_judge(const SeriesNetwork *network, const ViewSums *sums, const Attack *attack,
                           HeadLayers *layers) {
    row_rectify(layers->inputs, sums->units, VIEW_UNITS);
    memcpy(layers->inputs + VIEW_UNITS, attack->features, sizeof attack->features);
    // Two sums, so that neither waits for its own last addition.
    float even[HEAD_WIDTH] = {0};
    float odd[HEAD_WIDTH] = {0};
    for (int i = 0; i < HEAD_INPUTS; i += 2) {
        row_add(even, network->hidden_weights[i], layers->inputs[i], HEAD_WIDTH);
        row_add(odd, network->hidden_weights[i + 1], layers->inputs[i + 1], HEAD_WIDTH);
    }
    row_add(even, odd, 1, HEAD_WIDTH);
    row_rectify(layers->hidden, even, HEAD_WIDTH);
    return (SeriesJudgement){
        {row_dot(layers->hidden, network->output_weights[OUTPUT_MARGIN], HEAD_WIDTH) +
             attack->plan_margin,
         row_dot(layers->hidden, network->output_weights[OUTPUT_VALUE], HEAD_WIDTH)}};
}

// The views do not know the series, so this head gives the margin that series QUICK_SERIES has.
SeriesJudgement quick_judge(const SeriesNetwork *network, const ViewSums *sums, int next_series) {
    enum { QUICK_SERIES = 10 };
    float units[VIEW_UNITS];
    row_rectify(units, sums->units, VIEW_UNITS);
    SeriesJudgement judgement;
    for (int output = 0; output < SERIES_OUTPUTS; output++) {
        judgement.outputs[output] = row_dot(units, network->quick_weights[output], VIEW_UNITS) +
                                    network->quick_biases[output];
    }
    judgement.outputs[OUTPUT_MARGIN] +=
        (float)(QUICK_SERIES - min_int(next_series, LONGEST_THREAT));
    return judgement;
}

// The moves that the margin lacks to be safe.
ALWAYS_INLINE float shortfall_of(const SeriesWeights *weights, SeriesJudgement judgement) {
    return (float)weights->safe_margin / MOVE_COST - judgement.outputs[OUTPUT_MARGIN];
}

// The penalty follows a hyperbola from 0 to the shortfall. Unlike the usual softplus it needs no
// exponential, whose last bits differ between machines.
ALWAYS_INLINE float hyperbola_of(const SeriesWeights *weights, float shortfall) {
    float rounding = (float)weights->danger_rounding / MOVE_COST;
    return sqrtf(shortfall * shortfall + rounding * rounding);
}

ALWAYS_INLINE int centipawns_within(float centipawns, int limit) {
    return centipawns > (float)limit    ? limit
           : centipawns < (float)-limit ? -limit
                                        : (int)centipawns;
}

ALWAYS_INLINE int value_of(SeriesJudgement judgement) {
    return centipawns_within(SERIES_CENTIPAWNS_PER_LOGIT * judgement.outputs[OUTPUT_VALUE],
                             MAX_TERM);
}

ALWAYS_INLINE int danger_of(const SeriesWeights *weights, SeriesJudgement judgement) {
    float shortfall = shortfall_of(weights, judgement);
    return centipawns_within(
        (float)weights->danger * (shortfall + hyperbola_of(weights, shortfall)) / 2, MAX_TERM);
}

int judgement_score(SeriesEvaluator evaluator, SeriesJudgement judgement) {
    return value_of(judgement) - danger_of(evaluator.weights, judgement);
}

ALWAYS_INLINE float weigh(const MoveScorer *scorer, const ViewSums *sums) {
    float units[VIEW_UNITS];
    row_rectify(units, sums->units, VIEW_UNITS);
    return row_dot(units, scorer->slopes.units, VIEW_UNITS);
}

void move_scorer_start(MoveScorer *scorer, const SeriesAccumulator *accumulator,
                       SeriesEvaluator evaluator, SeriesJudgement judgement) {
    const SeriesWeights *weights = evaluator.weights;
    const float(*quick)[VIEW_UNITS] = accumulator->network->quick_weights;
    float shortfall = shortfall_of(weights, judgement);
    float slope = (float)weights->danger * (1 + shortfall / hyperbola_of(weights, shortfall)) / 2;
    *scorer = (MoveScorer){.accumulator = accumulator};
    row_add(scorer->slopes.units, quick[OUTPUT_VALUE], SERIES_CENTIPAWNS_PER_LOGIT, VIEW_UNITS);
    row_add(scorer->slopes.units, quick[OUTPUT_MARGIN], slope, VIEW_UNITS);
    scorer->base = weigh(scorer, &accumulator->sums);
}

int move_scorer_gain(const MoveScorer *scorer, Move move) {
    const SeriesAccumulator *accumulator = scorer->accumulator;
    const SeriesBoard *board = accumulator->board;
    ViewSums sums = accumulator->sums;
    Role role = series_role_at(board, move.from);
    if (role != KING) {
        Role arriving = move.promotion ? (Role)move.promotion : role;
        add_piece(accumulator, piece_of(board->side, role), move.from, -1, &sums);
        add_piece(accumulator, piece_of(board->side, arriving), move.to, 1, &sums);
    }
    add_piece(accumulator, series_piece_at(board, move.to), move.to, -1, &sums);
    return centipawns_within(weigh(scorer, &sums) - scorer->base, MAX_TERM);
}

int move_scorer_put(const MoveScorer *scorer, Piece piece, Square square) {
    const SeriesAccumulator *accumulator = scorer->accumulator;
    ViewSums sums = accumulator->sums;
    add_piece(accumulator, series_piece_at(accumulator->board, square), square, -1, &sums);
    add_piece(accumulator, piece, square, 1, &sums);
    return centipawns_within(weigh(scorer, &sums) - scorer->base, MAX_TERM);
}

// Among two hundred pieces one counts for little, and among twenty for much.
static int material_of(const SeriesWeights *weights, const SeriesBoard *board, Role role) {
    enum { FEWEST_MEN = 32 };
    static const int PAWNS[ROLE_COUNT] = {0, 1, 3, 3, 5, 9};
    return PAWNS[role] * weights->material * FEWEST_MEN /
           max_int(bb256_count(series_occupied(board)), FEWEST_MEN);
}

void psqt_fill(PieceSquareTable *psqt, const SeriesWeights *weights, const SeriesBoard *board,
               int noise, Random *random) {
    memset(psqt->values[NO_PIECE], 0, sizeof psqt->values[NO_PIECE]);
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Role role = PAWN; role <= KING; role++) {
            int material = material_of(weights, board, role) * (color == board->side ? 1 : -1);
            int16_t *values = psqt->values[piece_of(color, role)];
            for (Square first = 0; first < 16 * board->rules->size; first += 8) {
                uint64_t dice = random_next(random);
                for (int i = 0; i < 8; i++, dice >>= 8) {
                    values[first + i] =
                        (int16_t)(material + noise * ((int)(dice & 255) - 128) / 128);
                }
            }
        }
    }
}

void psqt_shake_shelter(PieceSquareTable *psqt, const SeriesBoard *board, int noise,
                        Random *random) {
    Bitboard256 shelter = bb256_grow(bb256_grow(tables256.king[board->kings[board->side]]));
    FOR_EACH_SQUARE(square, noise > 0 ? shelter : BB256_NONE) {
        for (Role role = PAWN; role <= KING; role++) {
            int16_t *value = &psqt->values[piece_of(board->side, role)][square];
            *value = (int16_t)(*value + random_below(random, 2 * noise + 1) - noise);
        }
    }
}

SeriesEvaluation SIMD_NAME(eval_series)(SeriesEvaluator evaluator, const SeriesBoard *end,
                                        Budget *budget) {
    Color player = opponent_of(end->side);
    SeriesAccumulator accumulator;
    Attack attack;
    Planner planner;
    HeadLayers layers;
    series_accumulate(&accumulator, evaluator.network, end, player);
    attack_describe(&attack, end, player, NULL, &planner);
    budget_spend(budget, planner.work + NODES_PER_EVALUATION);
    SeriesEvaluation evaluation = {
        head_judge(evaluator.network, &accumulator.sums, &attack, &layers)};
    evaluation.value = value_of(evaluation.judgement);
    evaluation.danger = danger_of(evaluator.weights, evaluation.judgement);
    for (Role role = PAWN; role < KING; role++) {
        evaluation.value += material_of(evaluator.weights, end, role) *
                            (bb256_count(series_men_of(end, player, role)) -
                             bb256_count(series_men_of(end, end->side, role)));
    }
    return evaluation;
}
