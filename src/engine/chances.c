#include "engine/chances.h"

#include <math.h>

#include "engine/capabilities.h"
#include "losing/nnue/network.h"

enum { WHOLE = 1000, SMALL_ENDING = 4, FULL_BOARD = 20 };

// By maximum likelihood; a new network needs a new fit, with bench/fit_chances.c. With five men or
// fewer the side that is behind hardly ever wins, so any large draw logit fits.
const WdlModel LOSING_WDL_MODEL = {{{3, 0.52, 8.0},
                                    {4, 0.31, 8.0},
                                    {5, 0.74, 6.0},
                                    {7, 1.52, 3.0},
                                    {11, 2.62, 1.08},
                                    {17, 2.61, -0.06},
                                    {28, 1.81, -0.80}},
                                   {1.39, 0.81},
                                   0.36};

// How far `men` is on the way from `fewest` to `most`, from 0 to 1.
static double part_of_the_way(int men, int fewest, int most) {
    return (double)(clamp_int(men, fewest, most) - fewest) / (most - fewest);
}

static WdlKnot knot_at(const WdlModel *model, int men) {
    const WdlKnot *low = model->knots;
    while (low < &model->knots[WDL_KNOTS - 2] && men > low[1].men) {
        low++;
    }
    const WdlKnot *high = low + 1;
    double part = part_of_the_way(men, low->men, high->men);
    return (WdlKnot){men, low->factor + part * (high->factor - low->factor),
                     low->draw_logit + part * (high->draw_logit - low->draw_logit)};
}

static double power_at(const WdlModel *model, int men) {
    const double *powers = model->powers;
    return powers[0] + part_of_the_way(men, SMALL_ENDING, FULL_BOARD) * (powers[1] - powers[0]);
}

double wdl_model_score(const WdlModel *model, int men, double estimate) {
    return knot_at(model, men).factor *
           copysign(pow(fabs(estimate), power_at(model, men)), estimate);
}

double wdl_model_estimate(const WdlModel *model, int men, double score) {
    return copysign(pow(fabs(score) / knot_at(model, men).factor, 1 / power_at(model, men)), score);
}

static double sigmoid(double logit) {
    return 1 / (1 + exp(-logit));
}

// Draws give a share of the points of the side that is behind, so no chance can be negative.
WdlChances wdl_model_chances(const WdlModel *model, int men, double logit) {
    double share = sigmoid(knot_at(model, men).draw_logit + model->draw_slope * fabs(logit));
    double half_draw = sigmoid(-fabs(logit)) * share;
    return (WdlChances){sigmoid(logit) - half_draw, 2 * half_draw, sigmoid(-logit) - half_draw};
}

static double logit_of(const Rules *rules, int score) {
    return (double)score / capabilities_of(rules)->centipawns_per_logit;
}

static int score_of(const Rules *rules, double logit) {
    return (int)lround(logit * capabilities_of(rules)->centipawns_per_logit);
}

int chances_calibrate(const Position *position, int estimate) {
    double logit =
        wdl_model_score(capabilities_of(position->rules)->wdl_model, position_count_men(position),
                        logit_of(position->rules, estimate));
    return score_of(position->rules, logit);
}

int chances_recalibrate(const Position *from, const Position *to, int score) {
    const WdlModel *model = capabilities_of(from->rules)->wdl_model;
    if (!model || abs(score) >= MAX_NETWORK_SCORE) {
        return score;
    }
    double estimate =
        wdl_model_estimate(model, position_count_men(from), logit_of(from->rules, score));
    double logit = wdl_model_score(model, position_count_men(to), estimate);
    return clamp_int(score_of(to->rules, logit), -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
}

double chances_expected(const Rules *rules, int score) {
    return round(WHOLE * sigmoid(logit_of(rules, score))) / WHOLE;
}

bool chances_estimate(const Position *position, const SearchLine *line, WdlEstimate *chances) {
    const Rules *rules = position->rules;
    const WdlModel *model = capabilities_of(rules)->wdl_model;
    if (!model) {
        return false;
    }
    bool is_drawn = line->is_draw || (line->score == 0 && rules->is_dead(position));
    WdlChances exact = is_drawn ? (WdlChances){.draw = 1}
                                : wdl_model_chances(model, position_count_men(position),
                                                    logit_of(rules, line->score));
    chances->win = (int)lround(WHOLE * exact.win);
    chances->loss = min_int((int)lround(WHOLE * exact.loss), WHOLE - chances->win);
    chances->draw = WHOLE - chances->win - chances->loss;
    return true;
}
