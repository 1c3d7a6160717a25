// A node whose moves are being searched.
#pragma once

#include "losing/search/ordering.h"

typedef struct Visit {
    Tree *tree;
    int ply;
    int depth;
    Window window;
    Appraisal appraisal; // only where there is no capture
    int best_score;
    LosingMove best_move;
    bool has_looked;
    Impression impression;
    Ordering ordering;
} Visit;

static inline bool window_is_null(Window window) {
    return window.beta - window.alpha == 1;
}
