// The search's tuned parameters. Depths are in quarters of a ply, and margins in centipawns.
#pragma once

// Each has its value, and for the tuner in bench/ a step to try it by and its least value.
#define SEARCH_PARAMETERS(X)                                                                       \
    X(TWO_CAPTURES_COST, 1, 1, 0)                                                                  \
    X(THREE_CAPTURES_COST, 3, 1, 0)                                                                \
    X(MORE_CAPTURES_COST, 5, 1, 0)                                                                 \
    X(CALM_UNCERTAINTY, 52, 16, 0)                                                                 \
    X(SHARP_UNCERTAINTY, 170, 40, 0)                                                               \
    X(SHARP_LEAF_DEPTH, -2, 1, -8)                                                                 \
    X(QUIESCENCE_NARROW_DEPTH, -4, 2, -60)                                                         \
    X(FUTILITY_DEPTH, 14, 4, 0)                                                                    \
    X(RFP_BASE, -56, 25, -500)                                                                     \
    X(RFP_PER_PLY, 40, 12, 0)                                                                      \
    X(RFP_FALL_BASE, 25, 16, -100)                                                                 \
    X(RFP_FALL_PER_DEPTH, 30, 6, 0)                                                                \
    X(RAZOR_PER_PLY, 46, 16, 0)                                                                    \
    X(RAZOR_RISE_BASE, 60, 25, 0)                                                                  \
    X(RAZOR_RISE_PER_DEPTH, 22, 7, 0)                                                              \
    X(EVAL_REDUCTION_HIGH, 9, 4, 0)                                                                \
    X(EVAL_REDUCTION_LOW, 6, 3, 0)                                                                 \
    X(MAX_EVAL_REDUCTION, 3, 2, 0)                                                                 \
    X(IIR_DEPTH, 23, 6, 5)                                                                         \
    X(IIR_REDUCTION, 4, 2, 0)                                                                      \
    X(LMP_DEPTH, 16, 5, 0)                                                                         \
    X(LMP_FACTOR, 24, 8, 0)                                                                        \
    X(POLICY_PRUNING_BASE, 17, 8, 0)                                                               \
    X(POLICY_PRUNING_PER_PLY, 8, 3, 0)                                                             \
    X(POLICY_PRUNING_PER_RISE, 11, 5, 0)                                                           \
    X(LMR_BASE, 3, 2, -20)                                                                         \
    X(LMR_FACTOR, 34, 10, 0)                                                                       \
    X(LMR_PER_POLICY_GAP, 11, 7, 0)                                                                \
    X(LMR_PER_DEFICIT, 6, 3, 0)                                                                    \
    X(LMR_HISTORY_DIVISOR, 1600, 500, 300)                                                         \
    X(ROOT_LMR_FACTOR, 12, 8, 0)                                                                   \
    X(ROOT_LMR_PER_POLICY_GAP, 5, 5, 0)                                                            \
    X(ROOT_LMR_PER_SCORE_GAP, 10, 8, 0)                                                            \
    X(ASPIRATION_MARGIN, 70, 20, 5)                                                                \
    X(SCORE_PER_POLICY_GAP, 300, 70, 10)                                                           \
    X(KILLER_SCORE, 3000, 1500, 0)                                                                 \
    X(HISTORY_BONUS_BASE, 80, 40, 0)                                                               \
    X(HISTORY_BONUS_PER_DEPTH, 38, 14, 0)                                                          \
    X(MAX_HISTORY_BONUS, 1600, 400, 0)                                                             \
    X(PROOF_BASE_PERCENT, 4, 5, -50)                                                               \
    X(PROOF_PERCENT_PER_PAWN, 20, 8, 0)                                                            \
    X(PROOF_MAX_PERCENT, 120, 40, 0)

// They are constants, except in the tuner's own build of the search.
#ifdef SEARCH_IS_TUNED
#define DECLARE_PARAMETER(name, value, step, least) extern _Thread_local int(name);
#else
#define DECLARE_PARAMETER(name, value, step, least) static const int(name) = (value);
#endif
SEARCH_PARAMETERS(DECLARE_PARAMETER)
