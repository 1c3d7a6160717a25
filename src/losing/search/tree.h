// The alpha-beta search below the root.
#pragma once

#include <xxhash.h>

#include "core/search.h"
#include "losing/search/table.h"

// Depth is counted in quarters of a ply, so that forced captures can cost less than one.
enum { ONE_PLY = 4, MAX_PLY = 128 };

typedef struct Variation {
    int length;
    LosingMove moves[MAX_PLY];
} Variation;

typedef struct Node {
    LosingBoard board;
    int clock;
    LosingMove killer;
    Variation best;
} Node;

typedef struct Tree {
    Table table;
    Budget budget;
    int noise;
    uint64_t seed;
    int history[2][64][64];
    Node nodes[MAX_PLY + 1]; // by ply
    // The game's last positions, then the root at FIFTY_MOVE_PLIES, then the path from it.
    uint64_t keys[FIFTY_MOVE_PLIES + MAX_PLY + 1];
} Tree;

typedef struct Window {
    int alpha;
    int beta;
} Window;

static inline uint64_t losing_key(const LosingBoard *board) {
    return XXH3_64bits(board, sizeof *board);
}

// Scores a move of the node at `ply` for its mover, with `depth` left after it. The line that
// follows is left in the next node. The score means nothing once the budget is spent.
SIMD_DECLARE(int, tree_search_move, Tree *tree, int ply, LosingMove move, int depth, Window window);
