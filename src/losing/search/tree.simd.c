#include "losing/search/tree.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "losing/search/evaluate.h"
#include "rules/losing/endings.h"

// Captures go on past depth 0, as nobody may decline them. A crowd of queens needs a floor.
enum { LOWEST_DEPTH = -4 * ONE_PLY, MAX_HISTORY = 1 << 14 };

typedef struct Best {
    int score;
    LosingMove move;
} Best;

static uint64_t key_at(const Tree *tree, int ply) {
    return tree->keys[FIFTY_MOVE_PLIES + ply];
}

// One repetition inside the search is enough, as it could be repeated again.
static bool is_repetition(const Tree *tree, int ply) {
    int repeats = 0;
    for (int back = 4; back <= tree->nodes[ply].clock; back += 2) {
        if (key_at(tree, ply - back) == key_at(tree, ply) && (back < ply || ++repeats == 2)) {
            return true;
        }
    }
    return false;
}

static bool is_draw(const Tree *tree, int ply) {
    const Node *node = &tree->nodes[ply];
    return node->clock >= FIFTY_MOVE_PLIES || is_repetition(tree, ply) ||
           losing_is_dead(&node->board);
}

static int evaluate(const Tree *tree, int ply) {
    int error = random_scale(random_mix(key_at(tree, ply) ^ tree->seed), 2 * tree->noise + 1);
    return losing_evaluate(&tree->nodes[ply].board) + error - tree->noise;
}

// A stored win may need more quiet moves than the fifty-move rule has left here.
static bool settles_node(const TableEntry *entry, const Node *node, int ply, int depth,
                         Window window) {
    int plies_to_end = MATE_SCORE - abs(entry->score) - ply;
    bool may_be_spoilt =
        plies_to_end < MATE_RANGE && node->clock + plies_to_end >= FIFTY_MOVE_PLIES;
    return window.beta - window.alpha == 1 && entry->depth >= depth && !may_be_spoilt &&
           (entry->bound & (entry->score >= window.beta ? BOUND_LOWER : BOUND_UPPER));
}

static int *history_of(Tree *tree, const Node *node, LosingMove move) {
    return &tree->history[node->board.side][losing_move_from(move)][losing_move_to(move)];
}

static void rank_moves(Tree *tree, const Node *node, const LosingMoves *list, LosingMove stored,
                       int *ranks) {
    for (int i = 0; i < list->count; i++) {
        LosingMove move = list->moves[i];
        ranks[i] = move == stored         ? 3 * MAX_HISTORY
                   : move == node->killer ? 2 * MAX_HISTORY
                                          : *history_of(tree, node, move);
    }
}

// Swaps the best of the untried moves into place.
static LosingMove pick_move(LosingMoves *list, int *ranks, int tried) {
    int best = tried;
    for (int i = tried + 1; i < list->count; i++) {
        best = ranks[i] > ranks[best] ? i : best;
    }
    LosingMove move = list->moves[best];
    list->moves[best] = list->moves[tried];
    ranks[best] = ranks[tried];
    list->moves[tried] = move;
    return move;
}

static void learn_from_cutoff(Tree *tree, Node *node, const LosingMoves *list, int cutter,
                              int depth) {
    int bonus = min_int(max_int(depth, 1) * max_int(depth, 1), MAX_HISTORY / 8);
    node->killer = list->moves[cutter];
    for (int i = 0; i <= cutter; i++) {
        int *history = history_of(tree, node, list->moves[i]);
        *history += (i == cutter ? bonus : -bonus) - *history * bonus / MAX_HISTORY;
    }
}

// The forced-capture extension: an only move is free, and a choice of captures costs half a ply.
static int depth_after(const LosingMoves *list, int depth) {
    return list->count == 1 ? depth : depth - (list->are_captures ? ONE_PLY / 2 : ONE_PLY);
}

static int late_move_reduction(const LosingMoves *list, int tried, int depth) {
    if (list->are_captures || tried < 3 || depth < 2 * ONE_PLY) {
        return 0;
    }
    return tried < 10 ? ONE_PLY : 2 * ONE_PLY;
}

// After the first move, a null window at reduced depth tries to show cheaply that a move is worse.
static int search_later_move(Tree *tree, int ply, LosingMove move, int depth, int reduction,
                             Window window) {
    Window null_window = {window.alpha, window.alpha + 1};
    int score = SIMD_NAME(tree_search_move)(tree, ply, move, depth - reduction, null_window);
    if (score > window.alpha && (reduction > 0 || score < window.beta)) {
        score = SIMD_NAME(tree_search_move)(tree, ply, move, depth, window);
    }
    return score;
}

static void extend_best(Node *node, LosingMove move) {
    const Variation *rest = &node[1].best;
    node->best.moves[0] = move;
    memcpy(node->best.moves + 1, rest->moves, (size_t)rest->length * sizeof move);
    node->best.length = rest->length + 1;
}

static Best search_moves(Tree *tree, int ply, LosingMoves *list, LosingMove stored, int depth,
                         Window window) {
    Node *node = &tree->nodes[ply];
    int ranks[MAX_LOSING_MOVES];
    rank_moves(tree, node, list, stored, ranks);
    int next_depth = depth_after(list, depth);
    Best best = {-INFINITE_SCORE, stored};
    for (int i = 0; i < list->count && !tree->budget.is_spent; i++) {
        LosingMove move = pick_move(list, ranks, i);
        int score = i == 0 ? SIMD_NAME(tree_search_move)(tree, ply, move, next_depth, window)
                           : search_later_move(tree, ply, move, next_depth,
                                               late_move_reduction(list, i, next_depth), window);
        best.score = max_int(best.score, score);
        if (score > window.alpha) {
            window.alpha = score;
            best.move = move;
            extend_best(node, move);
        }
        if (score >= window.beta) {
            learn_from_cutoff(tree, node, list, i, depth);
            break;
        }
    }
    return best;
}

static int search_with_table(Tree *tree, int ply, LosingMoves *list, int depth, Window window) {
    TableEntry entry = {0};
    if (table_find(&tree->table, key_at(tree, ply), ply, &entry) &&
        settles_node(&entry, &tree->nodes[ply], ply, depth, window)) {
        return entry.score;
    }
    Best best = search_moves(tree, ply, list, entry.move, depth, window);
    Bound bound = best.score >= window.beta   ? BOUND_LOWER
                  : best.score > window.alpha ? BOUND_EXACT
                                              : BOUND_UPPER;
    if (!tree->budget.is_spent) {
        entry = (TableEntry){.key = key_at(tree, ply),
                             .move = best.move,
                             .score = (int16_t)best.score,
                             .depth = (int16_t)depth,
                             .bound = (uint8_t)bound};
        table_store(&tree->table, entry, ply);
    }
    return best.score;
}

static int search_node(Tree *tree, int ply, int depth, Window window) {
    LosingMoves list;
    losing_list_moves(&tree->nodes[ply].board, &list);
    int win_now = MATE_SCORE - ply;
    if (list.count == 0) {
        return win_now;
    }
    if (is_draw(tree, ply)) {
        return 0;
    }
    if (ply == MAX_PLY || depth <= (list.are_captures ? LOWEST_DEPTH : 0)) {
        return evaluate(tree, ply);
    }
    // Nothing from here ends sooner than a forced end that is already known.
    if (window.alpha >= win_now || window.beta <= -win_now) {
        return window.alpha >= win_now ? win_now : -win_now;
    }
    if (depth <= 0 || list.count == 1) {
        return search_moves(tree, ply, &list, 0, depth, window).score;
    }
    return search_with_table(tree, ply, &list, depth, window);
}

int SIMD_NAME(tree_search_move)(Tree *tree, int ply, LosingMove move, int depth, Window window) {
    const Node *node = &tree->nodes[ply];
    Node *next = &tree->nodes[ply + 1];
    next->best.length = 0;
    if (!budget_spend(&tree->budget, 1)) {
        return 0;
    }
    losing_board_play(&node->board, move, &next->board);
    next->clock = losing_move_zeroes(&node->board, move) ? 0 : node->clock + 1;
    tree->keys[FIFTY_MOVE_PLIES + ply + 1] = losing_key(&next->board);
    return -search_node(tree, ply + 1, depth, (Window){-window.beta, -window.alpha});
}
