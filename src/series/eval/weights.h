// What the player values, and how it spends its time. Values are in centipawns unless noted.
#pragma once

#include "core/rules.h"

// The list is a macro so that the tuner in bench/ can name each weight.
#define SERIES_WEIGHTS(X)                                                                          \
    X(pawn)                                                                                        \
    X(knight) X(bishop) X(rook) X(queen) X(pawn_advance) /* for each rank, squared */              \
        X(raider)      /* for a piece beside the enemy king; less further away */                  \
        X(intruder)    /* the same for an enemy beside one's own */                                \
        X(inner_guard) /* for a piece beside its own king */                                       \
        X(outer_guard) /* and two squares from it */                                               \
        X(enemy_inner_guard) X(enemy_outer_guard) X(king_on_edge)                                  \
            X(check)   /* for ending the series with one */                                        \
        X(check_delay) /* what it adds to the cost of the opponent's mate, in sixteenths of a move \
                        */                                                                         \
        X(far_danger)  /* for each move by which that mate is nearer than far_margin */            \
        X(far_margin)  /* in sixteenths of a move beyond the opponent's series */                  \
        X(near_danger) X(near_margin) X(second_pattern) /* how far further patterns lower that     \
                                                           cost, in percent of their lead */       \
        X(threat) /* for each move by which one's own next mate is nearer than threat_margin */    \
        X(threat_margin)                                                                           \
            X(promotion) /* for each move that the opponent has to spare after promoting */        \
        X(lesson)        /* for taking or blocking a piece that gave mate after another series */  \
        X(variety)       /* the random error of a guide */                                         \
        X(rivalry)       /* between the children of one position */                                \
        X(foresight)     /* the reply's part in a score, in percent */                             \
        X(no_defence)    /* for a series after which the opponent finds none */                    \
        X(trust)         /* for each hunt that a series has survived */                            \
        X(seek_share) X(propose_share) X(test_share) X(foresee_share) /* of the nodes */

typedef struct Weights {
#define DECLARE_WEIGHT(name) int name;
    SERIES_WEIGHTS(DECLARE_WEIGHT)
#undef DECLARE_WEIGHT
} Weights;

// Tuned by self-play, for each size of board: see docs/engine.md.
const Weights *weights_for(const Rules *rules);
