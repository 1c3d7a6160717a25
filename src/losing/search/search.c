// The root: iterative deepening over a list of moves that is kept best first.
#include "losing/search/search.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "losing/search/tree.h"
#include "rules/losing/moves.h"

enum { MAX_DEPTH = 100 };

typedef struct RootMove {
    LosingMove move;
    int score;
    Variation rest;
} RootMove;

typedef struct Root {
    Tree tree;
    int count;
    RootMove moves[MAX_LOSING_MOVES];
} Root;

static void *create(int hash_mb, Error *error) {
    Root *root = calloc(1, sizeof *root);
    if (root ? table_create(&root->tree.table, hash_mb, error) : FAIL_MEMORY(error)) {
        return root;
    }
    free(root);
    return NULL;
}

static void destroy(void *state) {
    Root *root = state;
    table_free(&root->tree.table);
    free(root);
}

static void forget(void *state) {
    Tree *tree = &((Root *)state)->tree;
    tree->table.salt++;
    memset(tree->history, 0, sizeof tree->history);
    memset(tree->nodes, 0, sizeof tree->nodes);
}

static void recall_game(Tree *tree, const History *history) {
    memset(tree->keys, 0, sizeof tree->keys);
    LosingBoard board = losing_board_of(&history->start);
    for (size_t i = 0; i < history->count; i++) {
        size_t plies_ago = history->count - i;
        if (plies_ago <= FIFTY_MOVE_PLIES) {
            tree->keys[FIFTY_MOVE_PLIES - plies_ago] = losing_key(&board);
        }
        LosingBoard before = board;
        losing_board_play(&before, losing_move_pack(history->steps[i].move), &board);
    }
    tree->keys[FIFTY_MOVE_PLIES] = losing_key(&board);
    tree->nodes[0].board = board;
    tree->nodes[0].clock = history->position.clock;
}

static void prepare(Root *root, const SearchRequest *request) {
    Tree *tree = &root->tree;
    tree->budget = budget_of(request);
    tree->noise = request->noise;
    tree->seed = request->seed;
    tree->table.age++;
    recall_game(tree, request->history);
    root->count = request->first_moves->count;
    for (int i = 0; i < root->count; i++) {
        root->moves[i] = (RootMove){.move = losing_move_pack(request->first_moves->moves[i])};
    }
}

// Moves an entry up past those that it beats, and past all that are not among the best lines.
static void promote(Root *root, int index, int lines) {
    RootMove promoted = root->moves[index];
    for (; index > 0 && (index >= lines || root->moves[index - 1].score < promoted.score);
         index--) {
        root->moves[index] = root->moves[index - 1];
    }
    root->moves[index] = promoted;
}

// Only the best `lines` moves get exact scores. The rest need only be shown to be worse.
static void search_round(Root *root, int lines, int plies) {
    Tree *tree = &root->tree;
    int depth = (plies - 1) * ONE_PLY;
    for (int i = 0; i < root->count; i++) {
        RootMove *entry = &root->moves[i];
        int alpha = i < lines ? -INFINITE_SCORE : root->moves[lines - 1].score;
        if (i >= lines && SIMD_CHOOSE(tree_search_move)(tree, 0, entry->move, depth,
                                                        (Window){alpha, alpha + 1}) <= alpha) {
            continue;
        }
        int score = SIMD_CHOOSE(tree_search_move)(tree, 0, entry->move, depth,
                                                  (Window){alpha, INFINITE_SCORE});
        if (tree->budget.is_spent) {
            return;
        }
        if (score > alpha) {
            entry->score = score;
            entry->rest = tree->nodes[1].best;
            promote(root, i, lines);
        }
    }
}

static int plies_to_end(int score) {
    return MATE_SCORE - abs(score);
}

static void describe(const RootMove *entry, SearchLine *line) {
    int plies = plies_to_end(entry->score);
    int turns = plies < MATE_RANGE ? (plies + 1) / 2 : 0;
    line->score = entry->score;
    line->mate = entry->score > 0 ? turns : -turns;
    line->turn_length = 1;
    line->length = entry->rest.length + 1;
    line->moves[0] = losing_move_unpack(entry->move);
    for (int i = 0; i < entry->rest.length; i++) {
        line->moves[i + 1] = losing_move_unpack(entry->rest.moves[i]);
    }
}

// Once the search is well deeper than every line's forced end, it will find no shorter one.
static bool is_settled(const SearchReport *report, int plies) {
    enum { MARGIN_FOR_REDUCTIONS = 4 };
    for (int i = 0; i < report->line_count; i++) {
        if (plies < plies_to_end(report->lines[i].score) + MARGIN_FOR_REDUCTIONS) {
            return false;
        }
    }
    return true;
}

static bool search(void *state, const SearchRequest *request, SearchReport *report, Error *error) {
    (void)error;
    Root *root = state;
    prepare(root, request);
    report->line_count = min_int(request->lines, root->count);
    for (int plies = 1; plies <= MAX_DEPTH; plies++) {
        search_round(root, report->line_count, plies);
        for (int i = 0; i < report->line_count; i++) {
            describe(&root->moves[i], &report->lines[i]);
        }
        if (!search_end_round(request, &root->tree.budget, plies, report) ||
            is_settled(report, plies)) {
            break;
        }
    }
    return true;
}

const Searcher LOSING_SEARCHER = {create, destroy, forget, search};
