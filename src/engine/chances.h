// Converts a score to an expected result and to win, draw and loss (WDL) rates, for the side to
// move.
//
// A score has one meaning in every position: chances_expected. What the search's own estimate is
// worth depends on the number of men, so a variant's WdlModel turns it into the score.
#pragma once

#include "core/rules.h"
#include "core/search.h"

enum { WDL_KNOTS = 7 };

// The model for so many men. Between two knots it is interpolated.
typedef struct WdlKnot {
    int men;
    double factor;     // the score that an estimate of one logit gets, in logits
    double draw_logit; // of a draw in a level position
} WdlKnot;

typedef struct WdlModel {
    WdlKnot knots[WDL_KNOTS]; // by rising men
    // The score grows as a power of the estimate: the first in small endings, where a slight lead
    // is worth nothing, and the second on a full board.
    double powers[2];
    // The further a side is behind, the more of its points come from draws: by so many logits for
    // each logit of the score.
    double draw_slope;
} WdlModel;

extern const WdlModel LOSING_WDL_MODEL;

// From an estimate to its score, and back. Both are in logits.
double wdl_model_score(const WdlModel *model, int men, double estimate);
double wdl_model_estimate(const WdlModel *model, int men, double score);

// From 0 to 1.
typedef struct WdlChances {
    double win;
    double draw;
    double loss;
} WdlChances;

// For a score in logits.
WdlChances wdl_model_chances(const WdlModel *model, int men, double logit);

// In thousandths, which add up.
typedef struct WdlEstimate {
    int win;
    int draw;
    int loss;
} WdlEstimate;

// For a SearchRequest's `calibrate`. The variant must have a WDL model.
int chances_calibrate(const Position *position, int estimate);

// The score that the estimate behind a score in one position would get in another. Only so can the
// scores before and after an exchange be compared.
int chances_recalibrate(const Position *from, const Position *to, int score);

// The points to expect, from 0 to 1, in three decimals. The variant must have an engine.
double chances_expected(const Rules *rules, int score);

// Returns false for a variant without a WDL model.
bool chances_estimate(const Position *position, const SearchLine *line, WdlEstimate *chances);
