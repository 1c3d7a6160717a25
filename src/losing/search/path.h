// The line of play from the root to a node, and the draws that depend on it.
#pragma once

#include "losing/search/tree.h"
#include "rules/losing/endings.h"

static inline uint64_t path_key(const Tree *tree, int ply) {
    return tree->keys[FIFTY_MOVE_PLIES + ply];
}

// Makes the node after `ply`.
ALWAYS_INLINE void path_play(Tree *tree, int ply, LosingMove move) {
    const Frame *node = &tree->nodes[ply];
    Frame *next = &tree->nodes[ply + 1];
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
    const Frame *node = &tree->nodes[ply];
    const Planes *men = &node->board.men;
    return node->clock >= FIFTY_MOVE_PLIES || path_repeats(tree, ply) ||
           (!(men->knights | men->straight | men->kings) && losing_is_dead(&node->board));
}

// Whether the game has been at this position twice, so that it would now be drawn.
static inline bool path_was_repeated(const Tree *tree, uint64_t key) {
    int count = 0;
    for (int back = 0; back <= min_int(tree->nodes[0].clock, FIFTY_MOVE_PLIES); back++) {
        count += path_key(tree, -back) == key;
    }
    return count >= 2;
}

// Whether the end that a decisive score promises comes before the fifty-move rule could spoil it.
ALWAYS_INLINE bool path_has_time_for(const Tree *tree, int ply, int score) {
    int plies_to_end = (score_is_forced(score) ? MATE_SCORE : SURE_SCORE) - abs(score) - ply;
    return tree->nodes[ply].clock + plies_to_end < FIFTY_MOVE_PLIES;
}

// Whether a stored score is a forced end that holds here, with the bound that proves it.
ALWAYS_INLINE bool path_trusts_end(const Tree *tree, int ply, const TableEntry *entry) {
    return score_is_forced(entry->score) &&
           entry->flags & (entry->score > 0 ? BOUND_LOWER : BOUND_UPPER) &&
           path_has_time_for(tree, ply, entry->score);
}
