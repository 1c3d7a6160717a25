#include "losing/search/tree.h"

#include "base/random.h"
#include "losing/search/bounds.h"
#include "losing/search/ordering.h"
#include "losing/search/path.h"

// Depths are in quarters of a ply. The values are tuned together, by self-play.
enum {
    TWO_CAPTURES_COST = 1,
    MORE_CAPTURES_COST = 3,
    // Captures go on past depth 0, as nobody may decline them. Below this, just one is followed
    // unless it loses, and at the lowest depth a crowd of queens is given up.
    NARROW_DEPTH = -4,
    LOWEST_DEPTH = -64,
    FUTILE_DEPTH = 26,
    FUTILE_BASE = -40,
    FUTILE_MARGIN = 21, // in centipawns, for each quarter
    LATE_DEPTH = 16,
    LATE_BASE = 1,
    LATE_GROWTH = 19,
    REDUCTION_GROWTH = 30,

    DOUBT_REDUCTION = 7,
    DOUBT_BASE = 35,
    DOUBT_GROWTH = 7,
    EASE_REDUCTION = 10,
    MOST_EASE = 4,
    MERIT_PER_QUARTER = 1400,
    UNGUIDED_DEPTH = 23,
    UNGUIDED_REDUCTION = 3,
};

// A node whose moves are being searched.
typedef struct Visit {
    Tree *tree;
    int ply;
    int depth;
    Window window;
    int evaluation;
    int best_score;
    LosingMove best_move;
    bool has_looked;
    Impression impression;
    Ordering ordering;
} Visit;

// The score fades as the fifty-move rule comes near.
static int adjusted(const Tree *tree, int ply, int score) {
    score -= score * tree->nodes[ply].clock / (2 * FIFTY_MOVE_PLIES);
    if (tree->noise) {
        score += random_scale(random_mix(path_key(tree, ply) ^ tree->seed), 2 * tree->noise + 1) -
                 tree->noise;
    }
    return score;
}

// `impression` is filled, and `has_looked` set, only if the network has to be asked.
ALWAYS_INLINE int evaluate(Tree *tree, int ply, Impression *impression, bool *has_looked) {
    uint64_t key = path_key(tree, ply);
    LeafScore *slot = &tree->leaves[key % LEAF_SLOTS];
    uint16_t check = (uint16_t)(key / LEAF_SLOTS);
    if (slot->check != check) {
        SIMD_NAME(evaluate_look)(&tree->evaluator, &tree->nodes[ply].board, impression);
        *has_looked = true;
        *slot = (LeafScore){
            check, (int16_t)SIMD_NAME(evaluate_score)(tree->evaluator.network, impression)};
    }
    return adjusted(tree, ply, slot->score);
}

static int evaluate_leaf(Tree *tree, int ply) {
    Impression impression;
    return evaluate(tree, ply, &impression, &(bool){false});
}

// The table often spares the network this work.
static const Impression *impression_of(Visit *visit) {
    if (!visit->has_looked) {
        visit->has_looked = true;
        SIMD_NAME(evaluate_look)
        (&visit->tree->evaluator, &visit->tree->nodes[visit->ply].board, &visit->impression);
    }
    return &visit->impression;
}

static bool is_null(Window window) {
    return window.beta - window.alpha == 1;
}

// A forced end needs no depth.
static bool settles_node(const TableEntry *entry, const Visit *visit) {
    bool is_high = entry->score >= visit->window.beta;
    if (!is_null(visit->window) || !(entry->flags & (is_high ? BOUND_LOWER : BOUND_UPPER))) {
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

static int log2_in_halves(int value) {
    return 31 - __builtin_clz((unsigned)(value * value));
}

static int reduction_of(const Visit *visit, int tried, int depth) {
    const Ordering *ordering = &visit->ordering;
    if (depth <= ONE_PLY) {
        return 0;
    }
    int reduction =
        REDUCTION_GROWTH * log2_in_halves(tried) * log2_in_halves(1 + depth / ONE_PLY) / 100 -
        ordering_merit(ordering, ordering->list.moves[tried]) / MERIT_PER_QUARTER +
        DOUBT_REDUCTION * ordering->doubts[tried] / 256;
    return max_int(0, min_int(reduction, depth - 1));
}

// After the first move, a null window at reduced depth tries to show cheaply that a move is worse.
static int search_later_move(const Visit *visit, int tried, int depth) {
    LosingMove move = visit->ordering.list.moves[tried];
    Window null_window = {visit->window.alpha, visit->window.alpha + 1};
    int reduction = reduction_of(visit, tried, depth);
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

static bool is_losing(const Visit *visit) {
    return visit->best_score < 0 && score_is_decisive(visit->best_score);
}

// Nothing is left out while every move so far loses, so a forced end is always a true one.
static bool has_tried_enough(const Visit *visit, int tried) {
    if (is_losing(visit)) {
        return false;
    }
    if (visit->ordering.list.are_captures) {
        return visit->depth <= NARROW_DEPTH;
    }
    return is_null(visit->window) && visit->depth <= LATE_DEPTH &&
           tried >= LATE_BASE + LATE_GROWTH * visit->depth * visit->depth / 128;
}

static bool is_too_doubtful(const Visit *visit, int tried) {
    return !is_losing(visit) && is_null(visit->window) &&
           -visit->ordering.ranks[tried] >
               RANK_PER_DOUBT * (DOUBT_BASE + DOUBT_GROWTH * visit->depth / 4) &&
           !visit->ordering.list.are_captures;
}

static int depth_after(const Visit *visit) {
    const LosingMoves *list = &visit->ordering.list;
    return visit->depth - (!list->are_captures ? ONE_PLY
                           : list->count == 2  ? TWO_CAPTURES_COST
                                               : MORE_CAPTURES_COST);
}

// Returns whether the move cuts.
static bool take_score(Visit *visit, int tried, int score) {
    Frame *node = &visit->tree->nodes[visit->ply];
    LosingMove move = visit->ordering.list.moves[tried];
    visit->best_score = max_int(visit->best_score, score);
    if (score <= visit->window.alpha) {
        return false;
    }
    visit->best_move = move;
    if (!is_null(visit->window)) {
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

static void search_moves(Visit *visit, LosingMove stored) {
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

static bool is_futile(const Visit *visit) {
    return is_null(visit->window) && visit->depth <= FUTILE_DEPTH &&
           !score_is_decisive(visit->window.beta) &&
           visit->evaluation - FUTILE_BASE - FUTILE_MARGIN * visit->depth >= visit->window.beta;
}

// A node that stands well above the window, though not futile, is searched less deeply.
static int ease_of(const Visit *visit) {
    int lead = max_int(0, visit->evaluation - visit->window.beta);
    return is_null(visit->window) && !score_is_decisive(visit->window.beta)
               ? min_int(EASE_REDUCTION * lead / 1024, MOST_EASE)
               : 0;
}

static void store(const Visit *visit) {
    Bound bound = !visit->best_move                         ? BOUND_UPPER
                  : visit->best_score >= visit->window.beta ? BOUND_LOWER
                                                            : BOUND_EXACT;
    TableEntry entry = {visit->best_move, (int16_t)visit->best_score, (int16_t)visit->evaluation,
                        (uint8_t)min_int(visit->depth, MAX_TABLE_DEPTH), (uint8_t)bound};
    table_store(visit->tree->table, path_key(visit->tree, visit->ply), entry, visit->ply);
}

// A stored end may lie beyond what this search has seen.
static bool falls_short_of(const Visit *visit, const TableEntry *entry) {
    return path_trusts_end(visit->tree, visit->ply, entry) &&
           (entry->score > 0 ? visit->best_score < entry->score : visit->best_score > entry->score);
}

static int search_with_table(Visit *visit, Bits64 reached, bool has_captures) {
    Tree *tree = visit->tree;
    const LosingBoard *board = &tree->nodes[visit->ply].board;
    TableEntry entry;
    if (!table_find(tree->table, path_key(tree, visit->ply), visit->ply, &entry)) {
        entry = (TableEntry){.evaluation = NO_EVALUATION};
    } else if (settles_node(&entry, visit)) {
        return entry.score;
    }
    visit->evaluation = entry.evaluation;
    if (!has_captures) {

        if (visit->evaluation == NO_EVALUATION) {
            visit->evaluation = evaluate(tree, visit->ply, &visit->impression, &visit->has_looked);
        }
        if (is_futile(visit) && !score_is_decisive(entry.score)) {
            return (visit->evaluation + visit->window.beta) / 2;
        }
        losing_list_reached(board, reached, BITS64_ALL, &visit->ordering.list);
        visit->depth = max_int(1, visit->depth - ease_of(visit));
    }
    visit->depth -= !entry.move && visit->depth >= UNGUIDED_DEPTH ? UNGUIDED_REDUCTION : 0;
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
    if (!is_null(window)) {
        extend_best(&tree->nodes[ply], move);
    }
    return score;
}

static int search_choices(Tree *tree, int ply, int depth, Window window, Bits64 reached,
                          bool has_captures) {
    Visit visit;
    LosingMoves *list = &visit.ordering.list;
    if (has_captures) {
        losing_list_reached(&tree->nodes[ply].board, reached, BITS64_ALL, list);
        if (list->count == 1) {
            return search_only_move(tree, ply, list->moves[0], depth, window); // it costs no depth
        }
    }
    visit.tree = tree;
    visit.ply = ply;
    visit.depth = depth;
    visit.window = window;
    visit.has_looked = false;
    if (depth > 0) {
        return search_with_table(&visit, reached, has_captures);
    }
    search_moves(&visit, 0);
    return visit.best_score;
}

ALWAYS_INLINE int search_node(Tree *tree, int ply, int depth, Window window) {
    const LosingBoard *board = &tree->nodes[ply].board;
    Bits64 reached = losing_reach(board, board->side).all;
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
    if (tree->table_men && !has_captures && tree->nodes[ply].clock == 0 &&
        bounds_find_score(tree, ply, &score)) {
        return score;
    }
    if ((depth <= 0 && !has_captures) || depth <= LOWEST_DEPTH || ply == MAX_PLY) {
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
    if (depth > 0) {
        __builtin_prefetch(table_bucket(tree->table, path_key(tree, ply + 1)));
    }
    return -search_node(tree, ply + 1, depth, (Window){-window.beta, -window.alpha});
}
