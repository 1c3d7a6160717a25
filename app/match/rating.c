#include "match/rating.h"

#include <math.h>

#include "base/array.h"

#define ELO_PER_LOGIT (400 / M_LN10)
#define DEVIATIONS_FOR_95_PERCENT 1.959964

static double score_of(const Standing *standing) {
    return (standing->by_points[2] + standing->by_points[1] / 2.0) / standing->games;
}

static double squared_deviations(const int *by_half_points, int count, double mean) {
    double sum = 0;
    for (int half_points = 0; half_points < count; half_points++) {
        sum += by_half_points[half_points] * pow(half_points / 2.0 - mean, 2);
    }
    return sum;
}

// Pairs that all end alike prove no certainty, so at least one is taken to differ by a point.
static double variance_of_score(const Standing *standing) {
    double score = score_of(standing);
    double sum = squared_deviations(standing->pairs_by_points, COUNT_OF(standing->pairs_by_points),
                                    2 * score) +
                 squared_deviations(standing->unpaired_by_points,
                                    COUNT_OF(standing->unpaired_by_points), score);
    return fmax(sum, 1) / pow(standing->games, 2);
}

Rating rating_of(const Standing *standing) {
    double score = score_of(standing);
    // A clean sweep is rated as if one more game had been drawn.
    double least = 0.5 / (standing->games + 1);
    double rated = fmin(fmax(score, least), 1 - least);
    double elo_per_score = ELO_PER_LOGIT / (rated * (1 - rated));
    return (Rating){score, ELO_PER_LOGIT * log(rated / (1 - rated)),
                    DEVIATIONS_FOR_95_PERCENT * sqrt(variance_of_score(standing)) * elo_per_score};
}

static double expected_score(double elo) {
    return 1 / (1 + exp(-elo / ELO_PER_LOGIT));
}

// The normal approximation of the generalised SPRT.
SprtState sprt_state(const Sprt *sprt, const Standing *standing) {
    double score0 = expected_score(sprt->elo0);
    double score1 = expected_score(sprt->elo1);
    SprtState state = {
        .llr = (score1 - score0) * (2 * score_of(standing) - score0 - score1) /
               (2 * variance_of_score(standing)),
        .lower = log(sprt->beta / (1 - sprt->alpha)),
        .upper = log((1 - sprt->beta) / sprt->alpha),
    };
    state.accepted = state.llr >= state.upper ? "H1" : state.llr <= state.lower ? "H0" : NULL;
    return state;
}
