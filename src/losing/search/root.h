// One thread's iterative deepening, over a list of moves that is kept best first.
#pragma once

#include "losing/search/bounds.h"
#include "losing/search/probe.h"

typedef struct RootMove {
    LosingMove move;
    int score;
    int doubt;     // as in Ordering
    int shortfall; // how far the last round showed it to be below the best
    Bounds bounds;
    Variation rest;
} RootMove;

typedef struct Root {
    Tree tree;
    int count;
    RootMove moves[MAX_LOSING_MOVES];
} Root;

void root_recall_game(Tree *tree, const History *history);

// The game must have been recalled. The tree's table, budget and evaluator are for the caller to
// set.
void root_start(Root *root, const SearchRequest *request);

// Only the best `lines` moves get exact scores. The rest need only be shown to be worse.
void root_search_round(Root *root, int lines, int plies);

// After a round of so many nodes, tries to prove a win, and then that the best move loses.
// `room` has MAX_PROBE_NODES.
void root_probe(Root *root, ProbeNode *room, uint64_t round_nodes);

void root_describe(const RootMove *entry, SearchLine *line);
