#include "engine/chances.h"

#include <math.h>

#include "engine/capabilities.h"

enum { WHOLE = 1000 };

// How the share of draws falls, fitted roughly to 226 games of self-play at 3,000 nodes a move.
static const double MEN_AT_HALF = 6;     // with so many, half of the level positions are drawn
static const double FALL_WITH_SCORE = 2; // at least 1, so that no chance is negative

double chances_expected(const Rules *rules, int score) {
    double unit = capabilities_of(rules)->centipawns_per_logit;
    return round(WHOLE / (1 + exp(-score / unit))) / WHOLE;
}

bool chances_estimate(const Position *position, const SearchLine *line, WdlEstimate *chances) {
    if (!capabilities_of(position->rules)->has_wdl) {
        return false;
    }
    double expected = chances_expected(position->rules, line->score);
    double levelness = 2 * fmin(expected, 1 - expected);
    double fullness = position_count_men(position) / MEN_AT_HALF;
    double draw = pow(levelness, FALL_WITH_SCORE) / (1 + fullness * fullness);
    draw = line->is_draw || (line->score == 0 && position->rules->is_dead(position)) ? 1 : draw;
    chances->win = (int)lround(WHOLE * (expected - draw / 2));
    chances->loss = min_int((int)lround(WHOLE * (1 - expected - draw / 2)), WHOLE - chances->win);
    chances->draw = WHOLE - chances->win - chances->loss;
    return true;
}
