// What the endgame tables and known proofs say about scores.
#pragma once

#include "losing/search/tree.h"

// A move's true score lies between `floor` and `ceiling`.
typedef struct Bounds {
    int floor;
    int ceiling;
    bool is_draw; // its score then only says how hard it makes the opponent's task
} Bounds;

// For a legal move at the root. The surest win has the highest floor, so that playing by the
// floors converts every known win.
Bounds bounds_of_move(Tree *tree, LosingMove move);

// The score of a node whose clock is 0. A table that cannot be read is noted in the tree's `fault`.
bool bounds_find_score(Tree *tree, int ply, int *score);
