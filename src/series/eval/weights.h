// The series player's tuned parameters: how it weighs the network's outputs, and how it spends its
// nodes. Values are in centipawns unless noted; the margins to mate are in the units of plan.h.
#pragma once

#include "core/rules.h"

// The list is a macro for the tuner in bench/, which gets each name and a step to try it by.
#define SERIES_WEIGHTS(X)                                                                          \
    X(material, 4)     /* for a pawn, beside the network's score */                                \
    X(danger, 40)      /* for each move by which the margin to mate falls short of safe_margin */  \
    X(safe_margin, 10) /* the margin at which that penalty sets in */                              \
    X(danger_rounding, 8) /* how gradually it does */                                              \
    X(killer_bonus, 40)   /* for capturing a piece of a killer mate */                             \
    X(psqt_noise, 10)     /* the random error of the generator's piece-square table */             \
    X(diversity, 60)      /* the beam's penalty among the children of one position */              \
    X(greedy_moves, 2)    /* how many moves of each kind the generator tries in a position */      \
    X(guarding_moves, 2)                                                                           \
    X(king_moves, 1)                                                                               \
    X(last_checks, 1)                                                                              \
    X(long_captures, 1)                                                                            \
    X(regroupings, 2)                                                                              \
    X(reply_percent, 15) /* the reply's part in a candidate's score */                             \
    X(no_defence, 150)   /* for each lookahead in which every reply allows mate */                 \
    X(test_trust, 15)    /* the percentage of its danger that a mate test takes off a candidate */ \
    X(test_bonus, 30)    /* for each mate test that a candidate has survived */                    \
    X(test_cost, 25)     /* by which a candidate must lead to get one test more */                 \
    X(lookahead_bonus, 15) /* the same two for lookaheads */                                       \
    X(lookahead_cost, 50)                                                                          \
    X(far_margin, 12) /* beyond it, each move halves the share of the search for that mate */      \
    X(mate_share, 6)  /* of the nodes, for each job of the search */                               \
    X(generate_share, 8)                                                                           \
    X(test_share, 8)                                                                               \
    X(lookahead_share, 8)                                                                          \
    X(prove_share, 4)

typedef struct SeriesWeights {
#define DECLARE_WEIGHT(name, step) int name;
    SERIES_WEIGHTS(DECLARE_WEIGHT)
#undef DECLARE_WEIGHT
} SeriesWeights;

// Tuned by self-play, for each size of board: see docs/series-engine.md.
const SeriesWeights *weights_for(const Rules *rules);
