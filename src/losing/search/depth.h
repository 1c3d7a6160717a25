// How deeply a node's moves are searched, and which are left out.
#pragma once

#include "losing/search/visit.h"

// Depths are in quarters of a ply, and margins in centipawns. All are tuned together, by self-play.
enum {
    TWO_CAPTURES_COST = 1,
    MORE_CAPTURES_COST = 3,
    CALM_SWINGS = 52,
    SHARP_SWINGS = 170,
    // Down to this, a position goes on being searched while its swing could cross the window.
    QUIET_DEPTH = -2,
    // Captures go on past depth 0, as nobody may decline them. Below this, just one is followed
    // unless it loses, and at the lowest depth a crowd of queens is given up.
    NARROW_DEPTH = -4,
    LOWEST_DEPTH = -64,

    FUTILE_DEPTH = 14,
    HIGH_BASE = -56,
    HIGH_GROWTH = 40,
    FALL_BASE = 25,
    FALL_GROWTH = 24,
    LOW_GROWTH = 46,
    RISE_BASE = 60,
    RISE_GROWTH = 22,
    EASE_WHEN_HIGH = 9,
    EASE_WHEN_LOW = 4,
    MOST_EASE = 3,

    LATE_DEPTH = 16,
    LATE_GROWTH = 24,
    DOUBT_BASE = 17,
    DOUBT_GROWTH = 8,
    DOUBT_PER_RISE = 11,

    REDUCTION_BASE = 3,
    REDUCTION_GROWTH = 34,
    DOUBT_REDUCTION = 11,
    MERIT_PER_QUARTER = 1600,
    UNGUIDED_DEPTH = 23,
    UNGUIDED_REDUCTION = 4,
    ROOT_GROWTH = 12,
    ROOT_DOUBT = 5,
    ROOT_SHORTFALL = 10,
};

// What is left after one of the node's moves. A sharp position costs less than a calm one.
static inline int depth_after(const TreeVisit *visit) {
    const LosingMoves *list = &visit->ordering.list;
    if (list->are_captures) {
        return visit->depth - (list->count == 2 ? TWO_CAPTURES_COST : MORE_CAPTURES_COST);
    }
    int uncertainty = visit->evaluation.uncertainty[FALL] + visit->evaluation.uncertainty[RISE];
    return visit->depth - ONE_PLY - (uncertainty < CALM_SWINGS) + (uncertainty > SHARP_SWINGS) +
           (uncertainty > 2 * SHARP_SWINGS);
}

static inline bool is_open_to_guess(Window window) {
    return window_is_null(window) && !score_is_decisive(window.beta);
}

// Whether the network's score lies so far from the window that no search of this depth would
// bring it back.
static inline bool is_futile(const TreeVisit *visit) {
    int depth = visit->depth;
    if (depth > FUTILE_DEPTH || !is_open_to_guess(visit->window)) {
        return false;
    }
    const uint8_t *uncertainty = visit->evaluation.uncertainty;
    int lead = visit->evaluation.score - visit->window.beta;
    return lead >= 0 ? lead >= HIGH_BASE + HIGH_GROWTH * depth / ONE_PLY +
                                   uncertainty[FALL] * (FALL_BASE + FALL_GROWTH * depth) / 64
                     : -lead >= LOW_GROWTH * depth / ONE_PLY +
                                    uncertainty[RISE] * (RISE_BASE + RISE_GROWTH * depth) / 64;
}

// A node that stands well off the window, though not futile, is searched less deeply.
static inline int depth_with_ease(const TreeVisit *visit) {
    enum { LEAST_SWING = 8 };
    if (visit->depth <= 1 || !is_open_to_guess(visit->window)) {
        return visit->depth;
    }
    const uint8_t *uncertainty = visit->evaluation.uncertainty;
    int lead = visit->evaluation.score - visit->window.beta;
    int ease = lead >= 0 ? EASE_WHEN_HIGH * lead / (LEAST_SWING + uncertainty[FALL])
                         : EASE_WHEN_LOW * -lead / (LEAST_SWING + uncertainty[RISE]);
    return max_int(1, visit->depth - min_int(ease / 16, MOST_EASE));
}

// So is one for which the table has no move.
static inline int depth_unguided(int depth) {
    return depth >= UNGUIDED_DEPTH ? depth - UNGUIDED_REDUCTION : depth;
}

// Nothing is left out while every move so far loses, so a forced end is always a true one.
static inline bool has_tried_enough(const TreeVisit *visit, int tried) {
    if (score_is_loss(visit->best_score)) {
        return false;
    }
    if (visit->ordering.list.are_captures) {
        return visit->depth <= NARROW_DEPTH;
    }
    return window_is_null(visit->window) && visit->depth <= LATE_DEPTH &&
           tried > LATE_GROWTH * visit->depth * visit->depth / 128;
}

// Where the score may rise far, a good move is likelier to hide among the doubtful ones.
static inline bool is_too_doubtful(const TreeVisit *visit, int tried) {
    return !visit->ordering.list.are_captures && !score_is_loss(visit->best_score) &&
           window_is_null(visit->window) &&
           -visit->ordering.ranks[tried] >
               RANK_PER_DOUBT * (DOUBT_BASE + DOUBT_GROWTH * visit->depth / ONE_PLY +
                                 DOUBT_PER_RISE * visit->evaluation.uncertainty[RISE] / 64);
}

static inline int log2_in_halves(int value) {
    return 31 - __builtin_clz((unsigned)(value * value));
}

static inline int lateness_of(int tried, int depth) {
    return log2_in_halves(tried) * log2_in_halves(1 + depth / ONE_PLY);
}

// For a move after the first.
static inline int reduction_of(const Ordering *ordering, int tried, int depth) {
    if (depth <= ONE_PLY) {
        return 0;
    }
    int reduction = REDUCTION_BASE + REDUCTION_GROWTH * lateness_of(tried, depth) / 100 -
                    ordering_merit(ordering, ordering->list.moves[tried]) / MERIT_PER_QUARTER +
                    DOUBT_REDUCTION * ordering->doubts[tried] / 256;
    return clamp_int(reduction, 0, depth - 1);
}

// `shortfall` is how far below the best the move was in the last round, at least.
static inline int reduction_at_root(int tried, int depth, int doubt, int shortfall) {
    enum { MOST_SHORTFALL = 400 };
    return min_int(ROOT_GROWTH * lateness_of(tried, depth) / 100 + ROOT_DOUBT * doubt / 256 +
                       ROOT_SHORTFALL * min_int(shortfall, MOST_SHORTFALL) / 1024,
                   depth / 2);
}
