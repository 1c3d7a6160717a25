// The guide: a small network that corrects a plan's cost, so that the mate beam keeps the positions
// from which mates were found before. bench/train_guide.c learns it from the finder's own mates.
// It only orders the beam, so no proof rests on it.
#pragma once

#include "series/mate/plan.h"

enum {
    GUIDE_INPUTS = 64,
    GUIDE_HIDDEN = 32,
    GUIDE_UNIT = 256, // a weight of 1
};

// Small counts that describe a plan and the attack on the king. None depends on the colour, the
// start array or the side of the board.
typedef struct GuideInputs {
    int16_t values[GUIDE_INPUTS];
} GuideInputs;

// One hidden layer of rectified units. The first input is always 1, which gives them a bias.
typedef struct MateGuide {
    int16_t hidden[GUIDE_HIDDEN][GUIDE_INPUTS];
    int16_t output[GUIDE_HIDDEN];
} MateGuide;

// It is learnt from large armies, and knows nothing of pawns or of a king that joins the attack.
extern const MateGuide MATE_GUIDE;

#define guide_describe SIMD_NAME(guide_describe)
void guide_describe(Planner *planner, const MatePlan *plan, GuideInputs *inputs);

// What to add to the plan's cost.
#define guide_correction SIMD_NAME(guide_correction)
int guide_correction(const MateGuide *guide, const GuideInputs *inputs);
