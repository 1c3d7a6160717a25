#include "series/eval/weights.h"

static const SeriesWeights TREMENDOUS_WEIGHTS = {
    .material = 4,
    .danger = 150,
    .safe_margin = 16,
    .danger_rounding = 24,
    .shelter = 200,
    .killer_bonus = 50,
    .psqt_noise = 4,
    .diversity = 60,
    .greedy_moves = 6,
    .guarding_moves = 8,
    .king_moves = 4,
    .last_checks = 2,
    .long_captures = 4,
    .regroupings = 8,
    .reply_percent = 50,
    .no_defence = 200,
    .test_trust = 20,
    .test_bonus = 15,
    .test_cost = 40,
    .lookahead_bonus = 6,
    .lookahead_cost = 30,
    .far_margin = 48,
    .mate_share = 48,
    .generate_share = 72,
    .test_share = 46,
    .lookahead_share = 16,
    .prove_share = 24,
};

static const SeriesWeights PROGRESSIVE_WEIGHTS = {
    .material = 10,
    .danger = 200,
    .safe_margin = 0,
    .danger_rounding = 16,
    .killer_bonus = 100,
    .psqt_noise = 6,
    .diversity = 66,
    .greedy_moves = 5,
    .guarding_moves = 2,
    .king_moves = 1,
    .last_checks = 3,
    .long_captures = 4,
    .reply_percent = 74,
    .no_defence = 455,
    .test_trust = 70,
    .test_bonus = 20,
    .test_cost = 50,
    .lookahead_bonus = 15,
    .lookahead_cost = 70,
    .far_margin = 32,
    .mate_share = 19,
    .generate_share = 49,
    .test_share = 28,
    .lookahead_share = 28,
    .prove_share = 12,
};

//HACK
#include <stdlib.h>
#include <string.h>
const SeriesWeights *weights_for(const Rules *rules) {
    static SeriesWeights w[2]; static int done;
    if (!done) { done = 1; w[0] = PROGRESSIVE_WEIGHTS; w[1] = TREMENDOUS_WEIGHTS;
#define OV(name, step) if (getenv("W_" #name)) w[0].name = w[1].name = atoi(getenv("W_" #name));
    SERIES_WEIGHTS(OV) }
    return &w[rules->size == 16];
}
