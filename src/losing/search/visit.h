// A node whose moves are being searched.
#pragma once

#include "losing/search/ordering.h"

typedef struct TreeVisit {
    Tree *tree;
    int ply;
    int depth;
    Window window;
    Evaluation evaluation; // only where there is no capture
    int best_score;
    LosingMove best_move;
    bool has_looked;
    Activations activations;
    Ordering ordering;
} TreeVisit;

static inline bool window_is_null(Window window) {
    return window.beta - window.alpha == 1;
}
