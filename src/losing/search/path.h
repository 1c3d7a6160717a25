// The line of play from the root to a node, and the draws that depend on it.
#pragma once

#include "losing/search/tree.h"
#include "rules/losing/endings.h"

static inline uint64_t path_key(const Tree *tree, int ply) {
    return tree->keys[FIFTY_MOVE_PLIES + ply];
}

// Makes the node after `ply`.
ALWAYS_INLINE void path_play(Tree *tree, int ply, LosingMove move) {
    const Node *node = &tree->nodes[ply];
    Node *next = &tree->nodes[ply + 1];
    losing_board_play(&node->board, move, &next->board);
    next->clock = losing_move_zeroes(&node->board, move) ? 0 : node->clock + 1;
    tree->keys[FIFTY_MOVE_PLIES + ply + 1] = losing_key(&next->board);
}

// One repetition inside the search is enough, as it could be repeated again.
static inline bool path_repeats(const Tree *tree, int ply) {
    int repeats = 0;
    for (int back = 4; back <= tree->nodes[ply].clock; back += 2) {
        if (path_key(tree, ply - back) == path_key(tree, ply) && (back < ply || ++repeats == 2)) {
            return true;
        }
    }
    return false;
}

// For a node below the root that has a move.
ALWAYS_INLINE bool path_is_draw(const Tree *tree, int ply) {
    const Node *node = &tree->nodes[ply];
    const Planes *men = &node->board.men;
    return node->clock >= FIFTY_MOVE_PLIES || path_repeats(tree, ply) ||
           (!(men->knights | men->straight | men->kings) && losing_is_dead(&node->board));
}

// Whether a stored score is a forced end, with the bound that proves it, and comes before the
// fifty-move rule could spoil it here.
ALWAYS_INLINE bool path_trusts_end(const Tree *tree, int ply, const TableEntry *entry) {
    int plies_to_end = MATE_SCORE - abs(entry->score) - ply;
    return score_is_forced(entry->score) &&
           entry->flags & (entry->score > 0 ? BOUND_LOWER : BOUND_UPPER) &&
           tree->nodes[ply].clock + plies_to_end < FIFTY_MOVE_PLIES;
}
