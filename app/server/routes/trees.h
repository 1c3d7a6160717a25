// A game with its variations, as the API writes it. The tree is a list of nodes in which the root
// comes first, and each other node names an earlier one as its parent. A parent's first child
// continues its line.
//
// In a *bare* tree no node has `san` or `fen`, and what is usual is left out: empty notes, and a
// `parent` that is the node before. That is how chapters travel to the server and are stored.
#pragma once

#include <jansson.h>

#include "game/game.h"

// The members that tree_to_game reads, besides START_ARGUMENTS.
#define TREE_ARGUMENTS "ten_series result tags nodes recorded"

// The bare tree, or NULL if the game is too large for the site.
json_t *tree_of_game(const Game *game, Error *error);

// The caller frees the game, also after a failure.
bool tree_to_game(const json_t *tree, Game *game, Error *error);

// Whether this is a bare tree of legal moves, and of which variant.
bool tree_check(const json_t *tree, const Rules **rules, Error *error);

// Fills in all that a bare tree leaves out.
bool tree_describe(json_t *tree, Error *error);

// Whether one call may take this array: no more work than the largest tree. Its items are trees or,
// with `member`, hold one under that name.
bool trees_check_batch(const json_t *items, const char *member, Error *error);
