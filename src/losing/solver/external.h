// Lets a solver's search for wins be done elsewhere, as losing/distributed/ does for a cluster. The
// solver still chooses the attacker for each turn, proves draws and extracts the proof.
#pragma once

#include "losing/solver/dfpn_pool.h"

// The solver's two one-sided searches of its position. The arrays are indexed by the attacker.
typedef struct SolverRoots {
    DfpnPool *pool;
    DfpnQuery queries[2];
    DfpnResult results[2]; // the latest
    uint64_t nodes[2];     // that df-pn has spent in this run
    // Df-pn attends to the defence that looks safest, and would finish the others last. A long
    // search has to refute them all, and does better to settle the easiest first. All but one of
    // EASIEST_FIRST_PARTS of its work then go there.
    bool takes_easiest_first;
} SolverRoots;

enum { EASIEST_FIRST_PARTS = 4 };

// Gives a node's move the result after it. A settled move stays as it is, unless it is now won.
static inline void node_update_move(const DfpnQuery *query, Node *node, int index,
                                    DfpnResult after) {
    Edge edge = node->edges[index];
    bool is_won = has_attacker_won(query, numbers_swapped(after.numbers));
    if (is_won) {
        dfpn_note_win(query, node, edge_move(edge), after.win);
    }
    if (is_won || !numbers_are_settled(edge_numbers(edge))) {
        node->edges[index] = edge_with(edge, after.numbers);
    }
}

typedef struct ExternalSearch {
    // Works on the attacker's query, and returns within a fraction of a second. It may update the
    // results and nodes of either side, and must put the wins behind them into the pool.
    bool (*take_turn)(struct ExternalSearch *self, SolverRoots *roots, Color attacker,
                      Error *error);
} ExternalSearch;
