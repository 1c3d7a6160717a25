// What the network is told of a position. None of it depends on colour or on the start array.
#pragma once

#include "series/eval/network.h"
#include "series/mate/plan.h"

// The board as one king sees it. On 16x16 a cell is an offset from the king, with the nearest edge
// turned to the bottom. On 8x8, where pawns fix the ranks, it is a square and a distance from the
// king. On both, the king's own cell is its square.
typedef struct KingView {
    Color color;
    uint8_t cells[SQUARE_COUNT];
} KingView;

enum {
    VIEW_BELOW = 3, // the ranks towards the edge that a view on 16x16 tells apart
    VIEW_BESIDE = 7,
    LONGEST_THREAT = 24, // past this length, a longer series adds nothing to the danger
};

#define view_start SIMD_NAME(view_start)
void view_start(KingView *view, const SeriesBoard *board, Color color);

static inline int view_kind(const KingView *view, Piece piece) {
    return (piece_color(piece) != view->color) * VIEW_KINDS / 2 + (int)piece_role(piece) - PAWN;
}

static inline int view_feature(const KingView *view, Piece piece, Square square) {
    return view_kind(view, piece) * VIEW_CELLS + view->cells[square];
}

// The attack that the next series could make on the player.
typedef struct Attack {
    PatternRanking patterns; // the cheapest mating patterns
    float plan_margin;       // OUTPUT_MARGIN as those alone give it, which the network corrects
    float features[ATTACK_FEATURES];
} Attack;

// The player's series is taken to end with the pieces as they stand. `known_patterns` are the only
// ones to consider, or NULL for all. The planner is scratch space, and counts the work.
#define attack_describe SIMD_NAME(attack_describe)
void attack_describe(Attack *attack, const SeriesBoard *board, Color player,
                     const PatternRanking *known_patterns, Planner *planner);
