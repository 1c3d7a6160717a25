// The series player's tuned parameters: its evaluation, and how it spends its nodes. Values are in
// centipawns unless noted; the costs and slacks of mates are in the units of plan.h.
#pragma once

#include "core/rules.h"

// The list is a macro for the tuner in bench/, which gets each name and a step to try it by.
#define SERIES_WEIGHTS(X)                                                                          \
    X(pawn, 20)                                                                                    \
    X(knight, 15)                                                                                  \
    X(bishop, 15)                                                                                  \
    X(rook, 20)                                                                                    \
    X(queen, 40)                                                                                   \
    X(clutter, 30)           /* taken off each piece on a full large board */                      \
    X(pawn_advance, 3)       /* times the square of the ranks that it has come */                  \
    X(own_tropism, 30)       /* for a piece beside the enemy king; less further away */            \
    X(enemy_tropism, 50)     /* the same for the opponent's pieces */                              \
    X(inner_guard, 20)       /* for a piece beside its own king */                                 \
    X(outer_guard, 15)       /* and two squares from it */                                         \
    X(enemy_inner_guard, 25) /* the same two for the opponent's pieces */                          \
    X(enemy_outer_guard, 20)                                                                       \
    X(king_on_edge, 40)                                                                            \
    X(check, 50)       /* for ending the series with one */                                        \
    X(check_delay, 8)  /* what that adds to the cost of the opponent's mate */                     \
    X(far_danger, 35)  /* for each move by which that mate's slack is below far_margin */          \
    X(far_margin, 20)  /* a slack: see slack_of in eval.simd.c */                                  \
    X(near_danger, 90) /* the same again, and more steeply, below near_margin */                   \
    X(near_margin, 14)                                                                             \
    X(second_pattern, 10) /* how far further patterns lower a mate's cost, in percent */           \
    X(threat, 30)         /* as far_danger, for one's own next mate */                             \
    X(threat_margin, 20)                                                                           \
    X(promotion, 20)    /* for each move that the opponent can spare after promoting */            \
    X(killer_bonus, 40) /* for capturing a piece of a killer mate */                               \
    X(psqt_noise, 10)   /* the random error of the generator's piece-square table */               \
    X(diversity, 60)    /* the beam's penalty among the children of one position */                \
    X(greedy_moves, 2)  /* how many moves of each kind the generator tries in a position */        \
    X(guarding_moves, 2)                                                                           \
    X(king_moves, 1)                                                                               \
    X(last_checks, 1)                                                                              \
    X(long_captures, 1)                                                                            \
    X(reply_percent, 15)   /* the reply's part in a candidate's score */                           \
    X(no_defence, 150)     /* for each lookahead in which every reply allows mate */               \
    X(test_bonus, 30)      /* for each mate test that a candidate has survived */                  \
    X(test_cost, 25)       /* by which a candidate must lead to get one test more */               \
    X(lookahead_bonus, 15) /* the same two for lookaheads */                                       \
    X(lookahead_cost, 50)                                                                          \
    X(mate_share, 6) /* of the nodes, for each job of the search */                                \
    X(generate_share, 8)                                                                           \
    X(test_share, 8)                                                                               \
    X(lookahead_share, 8)

typedef struct SeriesWeights {
#define DECLARE_WEIGHT(name, step) int name;
    SERIES_WEIGHTS(DECLARE_WEIGHT)
#undef DECLARE_WEIGHT
} SeriesWeights;

// Tuned by self-play, for each size of board: see docs/series-engine.md.
const SeriesWeights *weights_for(const Rules *rules);
