#include "engine/chances.h"

#include <math.h>

#include "engine/capabilities.h"

enum { WHOLE = 1000 };

// As bench/fit_chances.c prints it. A new network needs a new fit.
const WdlModel LOSING_WDL_MODEL = {{{3, 0.79, 12.78},
                                    {4, 0.43, 12.98},
                                    {5, 0.88, 6.13},
                                    {7, 1.59, 3.17},
                                    {11, 2.62, 1.10},
                                    {17, 2.61, 0.19},
                                    {28, 2.16, -0.85}},
                                   0.15};

WdlKnot wdl_model_at(const WdlModel *model, int men) {
    const WdlKnot *low = model->knots;
    while (low < &model->knots[WDL_KNOTS - 2] && men > low[1].men) {
        low++;
    }
    const WdlKnot *high = low + 1;
    double part = (double)(clamp_int(men, low->men, high->men) - low->men) / (high->men - low->men);
    return (WdlKnot){men, low->score_scale + part * (high->score_scale - low->score_scale),
                     low->draw_logit + part * (high->draw_logit - low->draw_logit)};
}

static double sigmoid(double logit) {
    return 1 / (1 + exp(-logit));
}

// Draws give a share of the points of the side that is behind, so no chance can be negative.
double wdl_model_draw(const WdlModel *model, int men, double logit) {
    double share = sigmoid(wdl_model_at(model, men).draw_logit + model->draw_slope * fabs(logit));
    return 2 * sigmoid(-fabs(logit)) * share;
}

double chances_score_scale(const Position *position) {
    const WdlModel *model = capabilities_of(position->rules)->wdl_model;
    return model ? wdl_model_at(model, position_count_men(position)).score_scale : 1;
}

static double logit_of(const Rules *rules, int score) {
    return (double)score / capabilities_of(rules)->centipawns_per_logit;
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
    double logit = logit_of(rules, line->score);
    bool is_drawn = line->is_draw || (line->score == 0 && rules->is_dead(position));
    double draw = is_drawn ? 1 : wdl_model_draw(model, position_count_men(position), logit);
    chances->win = (int)lround(WHOLE * (sigmoid(logit) - draw / 2));
    chances->loss =
        min_int((int)lround(WHOLE * (sigmoid(-logit) - draw / 2)), WHOLE - chances->win);
    chances->draw = WHOLE - chances->win - chances->loss;
    return true;
}
