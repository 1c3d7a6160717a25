// The alpha-beta search below the root.
#pragma once

#include "losing/nnue/evaluate.h"
#include "losing/oracle/oracle.h"
#include "losing/search/table.h"

// Depth is counted in quarters of a ply, so that forced captures can cost less than one.
enum { ONE_PLY = 4, MAX_PLY = 160, PIECE_SQUARES = ROLES * 64 };

typedef struct Variation {
    int length;
    LosingMove moves[MAX_PLY];
} Variation;

// How well each move has done, by its piece and target.
typedef int16_t Merits[PIECE_SQUARES];

typedef struct Histories {
    int16_t by_squares[2][2][64 * 64];  // by side, and whether the move takes
    Merits after[2][PIECE_SQUARES];     // by side, and the opponent's last move
    Merits following[2][PIECE_SQUARES]; // by side, and one's own last move
} Histories;

// Many positions have been scored before. A few bits of key suffice, as a rare wrong
// evaluation does no harm.
enum { LEAF_SLOTS = 1 << 15 };

typedef struct LeafScore {
    uint16_t check;
    Evaluation evaluation;
} LeafScore;

typedef struct Frame {
    LosingBoard board;
    int clock;
    int arrival; // the piece and target of the move that led here
    LosingMove killer;
    Variation best;
} Frame;

// One thread's search.
typedef struct Tree {
    Evaluator evaluator;
    Table *table;
    Oracle oracle;
    uint64_t repeats; // the sum of the keys of the positions that the game has had twice
    Error fault;      // of a table, or empty
    Budget budget;
    int noise;
    uint64_t seed;
    Histories histories;
    LeafScore leaves[LEAF_SLOTS];
    Frame nodes[MAX_PLY + 1]; // by ply
    // The game's last positions, then the root at FIFTY_MOVE_PLIES, then the path from it.
    uint64_t keys[FIFTY_MOVE_PLIES + MAX_PLY + 1];
} Tree;

typedef struct Window {
    int alpha;
    int beta;
} Window;

// Scores a move of the node at `ply` for its mover, with `depth` left after it. The line that
// follows is left in the next node. The score means nothing once the budget is spent.
SIMD_DECLARE(int, tree_search_move, Tree *tree, int ply, LosingMove move, int depth, Window window);
