#include "losing/search/tree.h"

#include "base/random.h"
#include "losing/search/bounds.h"
#include "losing/search/depth.h"
#include "losing/search/path.h"

// The score fades as the fifty-move rule comes near.
static int adjusted(const Tree *tree, int ply, int score) {
    score -= score * tree->nodes[ply].clock / (2 * FIFTY_MOVE_PLIES);
    if (tree->noise) {
        score += random_scale(random_mix(path_key(tree, ply) ^ tree->seed), 2 * tree->noise + 1) -
                 tree->noise;
    }
    return score;
}

// `activations` is filled, and `has_looked` set, only if the network has to be asked.
ALWAYS_INLINE Evaluation evaluate(Tree *tree, int ply, Activations *activations, bool *has_looked) {
    uint64_t key = path_key(tree, ply);
    LeafScore *slot = &tree->leaves[key % LEAF_SLOTS];
    uint16_t check = (uint16_t)(key / LEAF_SLOTS);
    if (slot->check != check) {
        SIMD_NAME(nnue_forward)(&tree->evaluator, &tree->nodes[ply].board, activations);
        *has_looked = true;
        *slot = (LeafScore){check, SIMD_NAME(nnue_value)(activations)};
    }
    Evaluation evaluation = slot->evaluation;
    evaluation.score = (int16_t)adjusted(tree, ply, evaluation.score);
    return evaluation;
}

static int evaluate_leaf(Tree *tree, int ply) {
    Activations activations;
    return evaluate(tree, ply, &activations, &(bool){false}).score;
}

// A remembered score has spared the network this work so far.
static const Activations *impression_of(TreeVisit *visit) {
    if (!visit->has_looked) {
        visit->has_looked = true;
        SIMD_NAME(nnue_forward)
        (&visit->tree->evaluator, &visit->tree->nodes[visit->ply].board, &visit->activations);
    }
    return &visit->activations;
}

// A forced end needs no depth.
static bool settles_node(const TableEntry *entry, const TreeVisit *visit) {
    bool is_high = entry->score >= visit->window.beta;
    if (!window_is_null(visit->window) || !(entry->flags & (is_high ? BOUND_LOWER : BOUND_UPPER))) {
        return false;
    }
    if (!score_is_forced(entry->score)) {
        return entry->depth >= visit->depth &&
               (!score_is_decisive(entry->score) ||
                path_has_time_for(visit->tree, visit->ply, entry->score));
    }
    return path_trusts_end(visit->tree, visit->ply, entry) &&
           (is_high == (entry->score > 0) || entry->depth >= visit->depth);
}

// After the first move, a null window at reduced depth tries to show cheaply that a move is worse.
static int search_later_move(const TreeVisit *visit, int tried, int depth) {
    LosingMove move = visit->ordering.list.moves[tried];
    Window null_window = {visit->window.alpha, visit->window.alpha + 1};
    int reduction = reduction_of(&visit->ordering, tried, depth);
    int score =
        SIMD_NAME(tree_search_move)(visit->tree, visit->ply, move, depth - reduction, null_window);
    if (score > null_window.alpha && reduction > 0) {
        score = SIMD_NAME(tree_search_move)(visit->tree, visit->ply, move, depth, null_window);
    }
    if (score > null_window.alpha && score < visit->window.beta) {
        score = SIMD_NAME(tree_search_move)(visit->tree, visit->ply, move, depth, visit->window);
    }
    return score;
}

static void extend_best(Frame *node, LosingMove move) {
    const Variation *rest = &node[1].best;
    node->best.moves[0] = move;
    memcpy(node->best.moves + 1, rest->moves, (size_t)rest->length * sizeof move);
    node->best.length = rest->length + 1;
}

// Returns whether the move cuts.
static bool take_score(TreeVisit *visit, int tried, int score) {
    Frame *node = &visit->tree->nodes[visit->ply];
    LosingMove move = visit->ordering.list.moves[tried];
    visit->best_score = max_int(visit->best_score, score);
    if (score <= visit->window.alpha) {
        return false;
    }
    visit->best_move = move;
    if (!window_is_null(visit->window)) {
        extend_best(node, move);
    }
    if (score < visit->window.beta) {
        visit->window.alpha = score;
        return false;
    }
    node->killer = visit->ordering.list.are_captures ? node->killer : move;
    ordering_learn(&visit->ordering, tried, visit->depth);
    return true;
}

static void search_moves(TreeVisit *visit, LosingMove stored) {
    Tree *tree = visit->tree;
    Ordering *ordering = &visit->ordering;
    ordering_start(ordering, tree, visit->ply);
    int unranked = ordering_put_first(ordering, stored);
    int depth = depth_after(visit);
    visit->best_score = -INFINITE_SCORE;
    visit->best_move = 0;
    for (int tried = 0; tried < ordering->list.count && !has_tried_enough(visit, tried); tried++) {
        if (tried == unranked) {
            ordering_find_doubts(ordering, tree->evaluator.network,
                                 ordering->list.are_captures ? NULL : impression_of(visit));
            ordering_rank(ordering, tried, tree->nodes[visit->ply].killer);
        }
        if (tried >= unranked) {
            ordering_pick(ordering, tried);
            if (is_too_doubtful(visit, tried)) {
                return;
            }
        }
        int score = tried == 0
                        ? SIMD_NAME(tree_search_move)(tree, visit->ply, ordering->list.moves[0],
                                                      depth, visit->window)
                        : search_later_move(visit, tried, depth);
        if (tree->budget.is_spent || take_score(visit, tried, score)) {
            return;
        }
    }
}

static void store(const TreeVisit *visit) {
    Bound bound = !visit->best_move                         ? BOUND_UPPER
                  : visit->best_score >= visit->window.beta ? BOUND_LOWER
                                                            : BOUND_EXACT;
    TableEntry entry = {visit->best_move, (int16_t)visit->best_score,
                        (int16_t)max_int(visit->depth, 0), (uint16_t)bound};
    table_store(visit->tree->table, path_key(visit->tree, visit->ply), entry, visit->ply);
}

// A stored end may lie beyond what this search has seen.
static bool falls_short_of(const TreeVisit *visit, const TableEntry *entry) {
    return path_trusts_end(visit->tree, visit->ply, entry) &&
           (entry->score > 0 ? visit->best_score < entry->score : visit->best_score > entry->score);
}

// The network works while the table's entry is on its way from memory.
static int search_with_table(TreeVisit *visit, Bitboard reached, bool has_captures) {
    Tree *tree = visit->tree;
    bool is_settled = false;
    if (!has_captures) {
        visit->evaluation = evaluate(tree, visit->ply, &visit->activations, &visit->has_looked);
        is_settled = is_futile(visit);
    }
    if (is_settled && visit->depth <= 0) {
        return visit->evaluation.score;
    }
    TableEntry entry;
    if (!table_find(tree->table, path_key(tree, visit->ply), visit->ply, &entry)) {
        entry = (TableEntry){0};
    } else if (settles_node(&entry, visit)) {
        return entry.score;
    }
    if (is_settled && !score_is_decisive(entry.score)) {
        Window window = visit->window;
        return (visit->evaluation.score +
                (visit->evaluation.score >= window.beta ? window.beta : window.alpha)) /
               2;
    }
    if (!has_captures) {
        losing_list_reached(&tree->nodes[visit->ply].board, reached, BB_ALL, &visit->ordering.list);
        visit->depth = depth_with_ease(visit);
    }
    visit->depth = entry.move ? visit->depth : depth_unguided(visit->depth);
    search_moves(visit, entry.move);
    if (falls_short_of(visit, &entry)) {
        Variation *best = &tree->nodes[visit->ply].best;
        best->length = best->length > 0 && best->moves[0] == entry.move ? best->length : 0;
        return entry.score;
    }
    if (!tree->budget.is_spent) {
        store(visit);
    }
    return visit->best_score;
}

static int search_only_move(Tree *tree, int ply, LosingMove move, int depth, Window window) {
    int score = SIMD_NAME(tree_search_move)(tree, ply, move, depth, window);
    if (!window_is_null(window)) {
        extend_best(&tree->nodes[ply], move);
    }
    return score;
}

static int search_choices(Tree *tree, int ply, int depth, Window window, Bitboard reached,
                          bool has_captures) {
    TreeVisit visit;
    LosingMoves *list = &visit.ordering.list;
    if (has_captures) {
        losing_list_reached(&tree->nodes[ply].board, reached, BB_ALL, list);
        if (list->count == 1) {
            return search_only_move(tree, ply, list->moves[0], depth, window); // it costs no depth
        }
    }
    visit.tree = tree;
    visit.ply = ply;
    visit.depth = depth;
    visit.window = window;
    visit.evaluation = (Evaluation){0};
    visit.has_looked = false;
    if (depth > 0 || !has_captures) {
        return search_with_table(&visit, reached, has_captures);
    }
    search_moves(&visit, 0);
    return visit.best_score;
}

ALWAYS_INLINE int search_node(Tree *tree, int ply, int depth, Window window) {
    const LosingBoard *board = &tree->nodes[ply].board;
    Bitboard reached = losing_reach(board, board->side).all;
    PawnTargets captures = losing_pawn_captures(board);
    bool has_captures = ((reached & board->men.colors[opponent_of(board->side)]) | captures.first |
                         captures.second) != 0;
    int win_now = MATE_SCORE - ply;
    if (!has_captures &&
        !((reached & ~losing_occupied(board)) | losing_pawn_steps(board, board->side).first)) {
        return win_now;
    }
    if (path_is_draw(tree, ply)) {
        return 0;
    }
    int score;
    if (tree->oracle.table_men && !has_captures && tree->nodes[ply].clock == 0 &&
        bounds_find_score(tree, ply, &score)) {
        return score;
    }
    int leaf_depth = has_captures ? LOWEST_DEPTH : is_open_to_guess(window) ? QUIET_DEPTH : 0;
    if (depth <= leaf_depth || ply == MAX_PLY) {
        return evaluate_leaf(tree, ply);
    }
    // No end from here can come sooner than a forced end that is already known.
    if (window.alpha >= win_now - 2 || window.beta <= -win_now + 1) {
        return window.alpha >= win_now - 2 ? win_now - 2 : -win_now + 1;
    }
    return search_choices(tree, ply, depth, window, reached, has_captures);
}

int SIMD_NAME(tree_search_move)(Tree *tree, int ply, LosingMove move, int depth, Window window) {
    const Frame *node = &tree->nodes[ply];
    Frame *next = &tree->nodes[ply + 1];
    next->best.length = 0;
    if (!budget_spend(&tree->budget, 1)) {
        return 0;
    }
    path_play(tree, ply, move);
    next->arrival = piece_and_target(&node->board, move);
    __builtin_prefetch(&tree->leaves[path_key(tree, ply + 1) % LEAF_SLOTS]);
    if (depth > QUIET_DEPTH) {
        __builtin_prefetch(table_bucket(tree->table, path_key(tree, ply + 1)));
    }
    return -search_node(tree, ply + 1, depth, (Window){-window.beta, -window.alpha});
}
