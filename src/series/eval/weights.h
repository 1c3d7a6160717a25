// What the player values, and how it spends its time. Values are in centipawns unless noted;
// costs are those of plans.
#pragma once

#include "core/rules.h"

// The list is a macro for the tuner in bench/, which gets each name and a step to try it by.
#define SERIES_WEIGHTS(X)                                                                          \
    X(pawn, 20)                                                                                    \
    X(knight, 15)                                                                                  \
    X(bishop, 15)                                                                                  \
    X(rook, 20)                                                                                    \
    X(queen, 40)                                                                                   \
    X(clutter, 30)     /* taken off each piece on a full board */                                  \
    X(pawn_advance, 3) /* for each rank, squared */                                                \
    X(raider, 30)      /* for a piece beside the enemy king; less further away */                  \
    X(intruder, 50)    /* the same for an enemy beside one's own */                                \
    X(inner_guard, 20) /* for a piece beside its own king */                                       \
    X(outer_guard, 15) /* and two squares from it */                                               \
    X(enemy_inner_guard, 25)                                                                       \
    X(enemy_outer_guard, 20)                                                                       \
    X(king_on_edge, 40)                                                                            \
    X(check, 50)      /* for ending the series with one */                                         \
    X(check_delay, 8) /* what it adds to the cost of the opponent's mate */                        \
    X(far_danger, 35) /* for each move by which that mate is nearer than far_margin */             \
    X(far_margin, 20) /* a cost beyond that of the opponent's whole series */                      \
    X(near_danger, 90)                                                                             \
    X(near_margin, 14)                                                                             \
    X(second_pattern, 10) /* how far further patterns lower the cost, in percent */                \
    X(threat, 30)         /* as far_danger, for one's own next mate */                             \
    X(threat_margin, 20)                                                                           \
    X(promotion, 20)   /* for each move that the opponent can spare after promoting */             \
    X(lesson, 40)      /* for taking a piece that gave mate after another series */                \
    X(variety, 10)     /* the random error of a guide */                                           \
    X(rivalry, 60)     /* between the children of one position */                                  \
    X(greedy_moves, 2) /* how many moves of each kind are assessed in a position */                \
    X(guarding_moves, 2)                                                                           \
    X(king_moves, 1)                                                                               \
    X(last_checks, 1)                                                                              \
    X(raids, 1)                                                                                    \
    X(foresight, 15)   /* the reply's part in a score, in percent */                               \
    X(no_defence, 150) /* for each search in which the opponent finds none */                      \
    X(test_trust, 30)  /* for each hunt that a series has survived */                              \
    X(test_price, 25)  /* by which a series must lead to get one hunt more */                      \
    X(look_trust, 15)  /* the same two for searches of the reply */                                \
    X(look_price, 50)                                                                              \
    X(seek_share, 6) /* of the nodes, for each job */                                              \
    X(propose_share, 8)                                                                            \
    X(test_share, 8)                                                                               \
    X(foresee_share, 8)

typedef struct Weights {
#define DECLARE_WEIGHT(name, step) int name;
    SERIES_WEIGHTS(DECLARE_WEIGHT)
#undef DECLARE_WEIGHT
} Weights;

// Tuned by self-play, for each size of board: see docs/series-engine.md.
const Weights *weights_for(const Rules *rules);
