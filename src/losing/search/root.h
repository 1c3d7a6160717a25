// The list of root moves: what the game's past and the oracle say of each, and their order.
#pragma once

#include "losing/search/alphabeta.h"

// Sets up the root position, and the keys of the game that led to it.
void root_set_game(SearchThread *thread, const History *history);

// After root_set_game, in a thread that has its table, evaluator and oracle.
void root_list_moves(SearchThread *thread, const MoveList *moves, int variety);

static inline int root_move_clamp(const RootMove *root_move, int score) {
    return clamp_int(score, root_move->bounds.floor, root_move->bounds.ceiling);
}

// Moves an entry up past those that it beats, and past all that are not among the best `lines`.
void root_promote(SearchThread *thread, int index, int lines);

// An unfinished iteration or a new bound may leave the lines out of order, or a lost move first
// while others might hold. One of those then takes its place, with `former_score`.
void root_sort(SearchThread *thread, int lines, int former_score);

void root_move_describe(const RootMove *root_move, const SearchRequest *request, SearchLine *line);
