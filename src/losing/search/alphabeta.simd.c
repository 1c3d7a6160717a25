// Fail-soft alpha-beta for Losing Chess, as a principal variation search (PVS) in negamax form.
// Read it from search_node, which lists the steps of a node; the root is at the end.
//
// It differs from a chess search in three ways. Captures are compulsory, so quiescence search has
// no stand-pat, and the network evaluates only quiet positions. Zugzwang is the rule, so there is
// no null-move pruning. And beside its score the network predicts its own error, or uncertainty:
// how far a short search will FALL below the score, or RISE above it. Most margins scale with that.
//
// Invariants:
// - A mate score, which here is any forced end of the game, is a true one: no move is pruned while
//   all before it lose, and nothing is pruned on an evaluation against a decisive window.
// - A stored mate score is used only if it ends before the fifty-move rule could draw the game.
// - Scores mean nothing once the budget is spent, and are then not stored.
//
// Each Elo figure is the search's lead over itself without that one step, in 1,000 games at 10,000
// nodes a move; docs/benchmarks.md has the method. Singular extensions, correction history and
// ProbCut gain nothing, at 250,000 nodes a move either, and are left out.
#include "losing/search/alphabeta.h"

#include "base/random.h"
#include "losing/search/move_picker.h"
#include "losing/search/root.h"

enum {
    QUIESCENCE_LOWEST_DEPTH = -64, // ends the exchanges of a crowd of queens
    ROOT_LMR_MAX_SCORE_GAP = 400,
    LMR_MAX_DEFICIT = 400,
    ASPIRATION_DEPTH = 16,
};

typedef struct Window {
    int alpha;
    int beta;
} Window;

// A node whose moves are being searched.
typedef struct SearchNode {
    SearchThread *thread;
    int ply;
    int depth;
    Window window;
    Evaluation evaluation; // only in a quiet position
    int best_score;
    LosingMove best_move;
    bool has_activations;
    Activations activations;
    MovePicker picker;
} SearchNode;

static int search_move(SearchThread *thread, int ply, LosingMove move, int depth, Window window);

static inline bool is_null_window(Window window) {
    return window.beta - window.alpha == 1;
}

static inline bool allows_eval_pruning(Window window) {
    return is_null_window(window) && !score_is_decisive(window.beta);
}

// Fifty-move scaling (-1 ± 11 Elo), and the noise that weakens the lower levels.
static int adjust_evaluation(SearchThread *thread, int ply, int score) {
    score -= score * thread->stack[ply].clock / (2 * FIFTY_MOVE_PLIES);
    if (thread->noise) {
        uint64_t random = random_mix(key_at(thread, ply) ^ thread->seed);
        score += random_scale(random, 2 * thread->noise + 1) - thread->noise;
    }
    return score;
}

// Static evaluation, through the evaluation cache. Only a miss fills `activations`.
ALWAYS_INLINE Evaluation evaluate(SearchThread *thread, int ply, Activations *activations,
                                  bool *has_activations) {
    uint64_t key = key_at(thread, ply);
    EvalCacheEntry *entry = &thread->eval_cache[key % EVAL_CACHE_SLOTS];
    uint16_t check = (uint16_t)(key / EVAL_CACHE_SLOTS);
    if (entry->check != check) {
        nnue_forward(&thread->evaluator, &thread->stack[ply].board, activations);
        *has_activations = true;
        *entry = (EvalCacheEntry){check, nnue_value(activations)};
    }
    Evaluation evaluation = entry->evaluation;
    evaluation.score = (int16_t)adjust_evaluation(thread, ply, evaluation.score);
    return evaluation;
}

static int evaluate_leaf(SearchThread *thread, int ply) {
    Activations activations;
    return evaluate(thread, ply, &activations, &(bool){false}).score;
}

// The policy needs the forward pass that a hit in the evaluation cache has skipped.
static const Activations *activations_of(SearchNode *node) {
    if (!node->has_activations) {
        node->has_activations = true;
        SearchThread *thread = node->thread;
        nnue_forward(&thread->evaluator, node->picker.board, &node->activations);
    }
    return &node->activations;
}

// Transposition table cutoff (the whole table: +79 ± 16 Elo). A mate score needs no depth.
static bool is_tt_cutoff(const SearchNode *node, const TtEntry *entry) {
    bool is_high = entry->score >= node->window.beta;
    if (!is_null_window(node->window) || !(entry->flags & (is_high ? BOUND_LOWER : BOUND_UPPER))) {
        return false;
    }
    if (!score_is_forced(entry->score)) {
        return entry->depth >= node->depth && (!score_is_decisive(entry->score) ||
                                               ends_in_time(node->thread, node->ply, entry->score));
    }
    return can_trust_mate(node->thread, node->ply, entry) &&
           (is_high == (entry->score > 0) || entry->depth >= node->depth);
}

// Futility pruning of the whole node, when a search of this depth is not expected to bring the
// evaluation back to the window. Above beta this is reverse futility pruning (RFP, +99 ± 16 Elo),
// and below alpha razoring (-7 ± 14 Elo).
static inline bool is_futile(const SearchNode *node) {
    int depth = node->depth;
    if (depth > FUTILITY_DEPTH || !allows_eval_pruning(node->window)) {
        return false;
    }
    const uint8_t *uncertainty = node->evaluation.uncertainty;
    int lead = node->evaluation.score - node->window.beta;
    if (lead >= 0) {
        return lead >= RFP_BASE + RFP_PER_PLY * depth / ONE_PLY +
                           uncertainty[FALL] * (RFP_FALL_BASE + RFP_FALL_PER_DEPTH * depth) / 64;
    }
    return -lead >= RAZOR_PER_PLY * depth / ONE_PLY +
                        uncertainty[RISE] * (RAZOR_RISE_BASE + RAZOR_RISE_PER_DEPTH * depth) / 64;
}

// Evaluation-based reduction (-8 ± 14 Elo), of a node that is well off the window but not futile.
static inline int depth_reduced_by_eval(const SearchNode *node) {
    enum { LEAST_UNCERTAINTY = 8 };
    if (node->depth <= 1 || !allows_eval_pruning(node->window)) {
        return node->depth;
    }
    const uint8_t *uncertainty = node->evaluation.uncertainty;
    int lead = node->evaluation.score - node->window.beta;
    int sixteenths = lead >= 0
                         ? EVAL_REDUCTION_HIGH * lead / (LEAST_UNCERTAINTY + uncertainty[FALL])
                         : EVAL_REDUCTION_LOW * -lead / (LEAST_UNCERTAINTY + uncertainty[RISE]);
    return max_int(1, node->depth - min_int(sixteenths / 16, MAX_EVAL_REDUCTION));
}

// Fractional extensions. A narrow choice among captures costs less than a ply (+16 ± 14 Elo). A
// quiet move costs less where the uncertainty is high, and more where it is low (+7 ± 14 Elo).
static inline int child_depth(const SearchNode *node) {
    const LosingMoves *list = &node->picker.list;
    if (list->are_captures) {
        return node->depth - (list->count == 2                       ? TWO_CAPTURES_COST
                              : list->count == 3 || node->depth <= 0 ? THREE_CAPTURES_COST
                                                                     : MORE_CAPTURES_COST);
    }
    int uncertainty = node->evaluation.uncertainty[FALL] + node->evaluation.uncertainty[RISE];
    return node->depth - ONE_PLY - (uncertainty < CALM_UNCERTAINTY) +
           (uncertainty > SHARP_UNCERTAINTY) + (uncertainty > 2 * SHARP_UNCERTAINTY);
}

// The squares on which a quiet move gives a man away. Such a move is extended by a quarter of a
// ply.
static inline Bitboard offering_squares(const SearchNode *node) {
    const LosingBoard *board = node->picker.board;
    return node->picker.list.are_captures
               ? 0
               : side_attacks_of(board, opponent_of(board->side)).attacks;
}

// Late-move pruning (LMP, +13 ± 15 Elo). Deep in quiescence search, the first capture that does
// not lose is the only one tried.
static inline bool prunes_late_moves(const SearchNode *node, int tried) {
    if (score_is_loss(node->best_score)) {
        return false;
    }
    if (node->picker.list.are_captures) {
        return node->depth <= QUIESCENCE_NARROW_DEPTH;
    }
    return is_null_window(node->window) && node->depth <= LMP_DEPTH &&
           tried > LMP_FACTOR * node->depth * node->depth / 128;
}

// History pruning, on a score that includes the policy (+1 ± 13 Elo). Where the evaluation may
// rise far, a good move is likelier to hide among the poor ones.
static inline bool prunes_by_history(const SearchNode *node, int tried) {
    int gap = POLICY_PRUNING_BASE + POLICY_PRUNING_PER_PLY * node->depth / ONE_PLY +
              POLICY_PRUNING_PER_RISE * node->evaluation.uncertainty[RISE] / 64;
    return !node->picker.list.are_captures && !score_is_loss(node->best_score) &&
           is_null_window(node->window) && -node->picker.scores[tried] > SCORE_PER_POLICY_GAP * gap;
}

static inline int twice_log2(int value) {
    return 31 - __builtin_clz((unsigned)(value * value));
}

static inline int lmr_log_product(int tried, int depth) {
    return twice_log2(tried) * twice_log2(1 + depth / ONE_PLY);
}

// Late-move reduction (LMR, +42 ± 16 Elo): the usual log × log, less for a move with a good
// history, and more for one that the policy dislikes or whose node is evaluated below alpha.
static inline int late_move_reduction(const SearchNode *node, int tried, int depth) {
    const MovePicker *picker = &node->picker;
    if (depth <= ONE_PLY) {
        return 0;
    }
    int deficit = picker->list.are_captures ? 0 : node->window.alpha - node->evaluation.score;
    int reduction =
        LMR_BASE + LMR_FACTOR * lmr_log_product(tried, depth) / 100 -
        picker_history(picker, picker->list.moves[tried]) / LMR_HISTORY_DIVISOR +
        LMR_PER_POLICY_GAP * picker->policy_gaps[tried] / 256 +
        LMR_PER_DEFICIT * clamp_int(deficit, -LMR_MAX_DEFICIT / 2, LMR_MAX_DEFICIT) / 256;
    return clamp_int(reduction, 0, depth - 1);
}

// Principal variation search (+86 ± 15 Elo, with all the pruning that needs a null window). A
// move after the first gets a null window at reduced depth, and re-searches if it beats alpha.
static int search_late_move(const SearchNode *node, int tried, int depth) {
    LosingMove move = node->picker.list.moves[tried];
    Window null_window = {node->window.alpha, node->window.alpha + 1};
    int reduction = late_move_reduction(node, tried, depth);
    int score = search_move(node->thread, node->ply, move, depth - reduction, null_window);
    if (score > null_window.alpha && reduction > 0) {
        score = search_move(node->thread, node->ply, move, depth, null_window);
    }
    if (score > null_window.alpha && score < node->window.beta) {
        score = search_move(node->thread, node->ply, move, depth, node->window);
    }
    return score;
}

static void update_pv(SearchStack *stack, LosingMove move) {
    const PrincipalVariation *rest = &stack[1].pv;
    stack->pv.moves[0] = move;
    memcpy(stack->pv.moves + 1, rest->moves, (size_t)rest->length * sizeof move);
    stack->pv.length = rest->length + 1;
}

// Returns whether the score is a beta cutoff.
static bool update_best(SearchNode *node, int tried, int score) {
    SearchStack *stack = &node->thread->stack[node->ply];
    LosingMove move = node->picker.list.moves[tried];
    node->best_score = max_int(node->best_score, score);
    if (score <= node->window.alpha) {
        return false;
    }
    node->best_move = move;
    if (!is_null_window(node->window)) {
        update_pv(stack, move);
    }
    if (score < node->window.beta) {
        node->window.alpha = score;
        return false;
    }
    stack->killer = node->picker.list.are_captures ? stack->killer : move;
    picker_update_histories(&node->picker, tried, node->depth);
    return true;
}

// The move loop.
static void search_moves(SearchNode *node, LosingMove tt_move) {
    SearchThread *thread = node->thread;
    MovePicker *picker = &node->picker;
    picker_start(picker, thread, node->ply);
    int first_scored = picker_put_first(picker, tt_move);
    int plain_depth = child_depth(node);
    Bitboard offering = offering_squares(node);
    node->best_score = -INFINITE_SCORE;
    node->best_move = 0;
    for (int tried = 0; tried < picker->list.count && !prunes_late_moves(node, tried); tried++) {
        if (tried == first_scored) {
            picker_find_policy_gaps(picker,
                                    picker->list.are_captures ? NULL : activations_of(node));
            picker_score(picker, tried, thread->stack[node->ply].killer);
        }
        if (tried >= first_scored) {
            picker_pick(picker, tried);
            if (prunes_by_history(node, tried)) {
                return;
            }
        }
        LosingMove move = picker->list.moves[tried];
        int depth = plain_depth + (int)(offering >> losing_move_to(move) & 1);
        int score = tried == 0 ? search_move(thread, node->ply, move, depth, node->window)
                               : search_late_move(node, tried, depth);
        if (thread->budget.is_spent || update_best(node, tried, score)) {
            return;
        }
    }
}

// Stores the node's score and returns it, unless the old entry knows a mate that this search has
// not seen.
static int store_result(const SearchNode *node, const TtEntry *old) {
    SearchThread *thread = node->thread;
    if (can_trust_mate(thread, node->ply, old) &&
        (old->score > 0 ? node->best_score < old->score : node->best_score > old->score)) {
        PrincipalVariation *pv = &thread->stack[node->ply].pv;
        pv->length = pv->length > 0 && pv->moves[0] == old->move ? pv->length : 0;
        return old->score;
    }
    if (!thread->budget.is_spent) {
        Bound bound = !node->best_move                        ? BOUND_UPPER
                      : node->best_score >= node->window.beta ? BOUND_LOWER
                                                              : BOUND_EXACT;
        TtEntry entry = {node->best_move, (int16_t)node->best_score,
                         (int16_t)max_int(node->depth, 0), (uint16_t)bound};
        tt_store(thread->tt, key_at(thread, node->ply), entry, node->ply);
    }
    return node->best_score;
}

// The evaluation comes before the probe, while the prefetched entry is on its way from memory.
static int search_with_tt(SearchNode *node, Bitboard reached, bool has_captures) {
    SearchThread *thread = node->thread;
    bool is_pruned = false;
    if (!has_captures) {
        node->evaluation = evaluate(thread, node->ply, &node->activations, &node->has_activations);
        is_pruned = is_futile(node);
    }
    int eval = node->evaluation.score;
    if (is_pruned && node->depth <= 0) {
        return eval;
    }
    TtEntry entry;
    if (!tt_probe(thread->tt, key_at(thread, node->ply), node->ply, &entry)) {
        entry = (TtEntry){0};
    } else if (is_tt_cutoff(node, &entry)) {
        return entry.score;
    }
    if (is_pruned && !score_is_decisive(entry.score)) {
        return (eval + (eval >= node->window.beta ? node->window.beta : node->window.alpha)) / 2;
    }
    if (!has_captures) {
        losing_list_reached(&thread->stack[node->ply].board, reached, BB_ALL, &node->picker.list);
        node->depth = depth_reduced_by_eval(node);
    }
    // Internal iterative reduction (IIR, -1 ± 12 Elo).
    if (!entry.move && node->depth >= IIR_DEPTH) {
        node->depth -= IIR_REDUCTION;
    }
    search_moves(node, entry.move);
    return store_result(node, &entry);
}

// One-reply extension (+47 ± 15 Elo): an only capture costs no depth.
static int search_only_move(SearchThread *thread, int ply, LosingMove move, int depth,
                            Window window) {
    int score = search_move(thread, ply, move, depth, window);
    if (!is_null_window(window)) {
        update_pv(&thread->stack[ply], move);
    }
    return score;
}

static int search_interior(SearchThread *thread, int ply, int depth, Window window,
                           Bitboard reached, bool has_captures) {
    SearchNode node; // too large to zero
    LosingMoves *list = &node.picker.list;
    if (has_captures) {
        losing_list_reached(&thread->stack[ply].board, reached, BB_ALL, list);
        if (list->count == 1) {
            return search_only_move(thread, ply, list->moves[0], depth, window);
        }
    }
    node.thread = thread;
    node.ply = ply;
    node.depth = depth;
    node.window = window;
    node.evaluation = (Evaluation){0};
    node.has_activations = false;
    if (depth > 0 || !has_captures) {
        return search_with_tt(&node, reached, has_captures);
    }
    // Quiescence search (+114 ± 17 Elo) is the same move loop, without the transposition table.
    search_moves(&node, 0);
    return node.best_score;
}

// Tablebase values are for a clock of 0.
static bool probe_tablebase(SearchThread *thread, int ply, int *score) {
    const SearchStack *stack = &thread->stack[ply];
    if (stack->clock != 0 || !oracle_has_table(&thread->oracle, &stack->board)) {
        return false;
    }
    OracleAnswer answer = ask_oracle(thread, &stack->board, 0);
    int sign = (answer.verdict == VERDICT_WIN) - (answer.verdict == VERDICT_LOSS);
    *score = sign * ((answer.is_lower_bound ? SURE_SCORE : MATE_SCORE - answer.plies) - ply);
    return answer.has_table_value;
}

ALWAYS_INLINE int search_node(SearchThread *thread, int ply, int depth, Window window) {
    const LosingBoard *board = &thread->stack[ply].board;
    Bitboard reached = losing_reach(board, board->side).all;
    PawnTargets captures = losing_pawn_captures(board);
    bool has_captures = ((reached & board->men.colors[opponent_of(board->side)]) | captures.first |
                         captures.second) != 0;
    // A side without a move has won.
    int win_now = MATE_SCORE - ply;
    if (!has_captures &&
        !((reached & ~losing_occupied(board)) | losing_pawn_steps(board, board->side).first)) {
        return win_now;
    }
    if (is_draw(thread, ply)) {
        return 0;
    }
    int score;
    if (thread->oracle.table_men && !has_captures && probe_tablebase(thread, ply, &score)) {
        return score;
    }
    // The horizon. Captures go on in quiescence search. So does, for half a ply, a quiet position
    // whose uncertainty could carry it across the window (-10 ± 14 Elo): is_futile ends the others.
    int horizon = has_captures                  ? QUIESCENCE_LOWEST_DEPTH
                  : allows_eval_pruning(window) ? SHARP_LEAF_DEPTH
                                                : 0;
    if (depth <= horizon || ply == MAX_PLY) {
        return evaluate_leaf(thread, ply);
    }
    // Mate distance pruning (+1 ± 2 Elo).
    if (window.alpha >= win_now - 2 || window.beta <= -win_now + 1) {
        return window.alpha >= win_now - 2 ? win_now - 2 : -win_now + 1;
    }
    return search_interior(thread, ply, depth, window, reached, has_captures);
}

// Scores a move of the node at `ply` for its mover, with `depth` left after it. The line that
// follows is left on the stack at the next ply.
static int search_move(SearchThread *thread, int ply, LosingMove move, int depth, Window window) {
    SearchStack *next = &thread->stack[ply + 1];
    next->pv.length = 0;
    if (!budget_spend(&thread->budget, 1)) {
        return 0;
    }
    make_move(thread, ply, move);
    next->last_piece_to = piece_to(&thread->stack[ply].board, move);
    __builtin_prefetch(&thread->eval_cache[key_at(thread, ply + 1) % EVAL_CACHE_SLOTS]);
    if (depth > SHARP_LEAF_DEPTH) {
        __builtin_prefetch(tt_bucket(thread->tt, key_at(thread, ply + 1)));
    }
    return -search_node(thread, ply + 1, depth, (Window){-window.beta, -window.alpha});
}

// The score is kept within the move's bounds, and a loss becomes a bound for later iterations.
static int search_root_move(SearchThread *thread, RootMove *root_move, int depth, Window window) {
    PrincipalVariation *pv = &thread->stack[1].pv;
    pv->length = 0;
    if (root_move->bounds.ceiling <= window.alpha) {
        return root_move->bounds.ceiling;
    }
    int bonus = root_move->bonus;
    Window plain = {score_with_bonus(window.alpha, -bonus), score_with_bonus(window.beta, -bonus)};
    int searched = score_with_bonus(search_move(thread, 0, root_move->move, depth, plain), bonus);
    int score = root_move_clamp(root_move, searched);
    pv->length = score == searched ? pv->length : 0;
    if (score_is_loss(score) && score < window.beta && !thread->budget.is_spent) {
        root_move->bounds.ceiling = score;
    }
    return score;
}

static int widen(int score, int margin) {
    return score_is_decisive(score + margin) ? (margin > 0 ? INFINITE_SCORE : -INFINITE_SCORE)
                                             : score + margin;
}

static int aspiration_margin(int depth) {
    return depth >= ASPIRATION_DEPTH ? ASPIRATION_MARGIN : 2 * INFINITE_SCORE;
}

// Aspiration windows (+10 ± 14 Elo). A score of `floor` or less is not made exact.
static int aspiration_search(SearchThread *thread, RootMove *root_move, int depth, int guess,
                             int floor) {
    int margin = aspiration_margin(depth);
    Window window = {max_int(floor, widen(guess, -margin)), widen(guess, margin)};
    for (;;) {
        int score = search_root_move(thread, root_move, depth, window);
        if (thread->budget.is_spent || score <= floor ||
            (score > window.alpha && score < window.beta)) {
            return score;
        }
        margin *= 2;
        window = score >= window.beta
                     ? (Window){window.alpha, widen(score, margin)}
                     : (Window){max_int(floor, widen(score, -margin)), window.beta};
    }
}

// A null-window search, with late move reductions at the root (-4 ± 14 Elo). That also heeds how
// far behind the move was in the last iteration.
static bool root_move_beats_alpha(SearchThread *thread, int index, int depth, int alpha) {
    RootMove *root_move = &thread->root_moves[index];
    int score_gap = min_int(root_move->score_gap, ROOT_LMR_MAX_SCORE_GAP);
    int reduction = min_int(ROOT_LMR_FACTOR * lmr_log_product(index, depth) / 100 +
                                ROOT_LMR_PER_POLICY_GAP * root_move->policy_gap / 256 +
                                ROOT_LMR_PER_SCORE_GAP * score_gap / 1024,
                            depth / 2);
    Window window = {alpha, alpha + 1};
    int score = search_root_move(thread, root_move, depth - reduction, window);
    if (score > alpha && reduction > 0) {
        score = search_root_move(thread, root_move, depth, window);
    }
    root_move->score_gap = max_int(0, alpha - score);
    return score > alpha;
}

// If no move beats `floor`, the first is left with an upper bound for its score. A move that has
// failed high, with no time left to learn by how much, is taken to score at least `hope`.
static void search_root_moves(SearchThread *thread, int lines, int depth, int floor, int hope) {
    const Budget *budget = &thread->budget;
    for (int i = 0; i < thread->root_move_count && !budget->is_spent; i++) {
        RootMove *root_move = &thread->root_moves[i];
        int alpha = i < lines ? floor : max_int(floor, thread->root_moves[lines - 1].score);
        if (i >= lines && (!root_move_beats_alpha(thread, i, depth, alpha) || budget->is_spent)) {
            continue;
        }
        int guess = i < lines ? root_move->score : alpha;
        int score = aspiration_search(thread, root_move, depth, guess, alpha);
        if (!budget->is_spent && (i < lines || score > alpha)) {
            root_move->score = score;
            root_move->pv = thread->stack[1].pv;
            root_promote(thread, i, lines);
        } else if (budget->is_spent && i >= lines && !(alpha > 0 && score_is_decisive(alpha))) {
            root_move->score = max_int(alpha + 1, hope);
            root_move->pv.length = 0;
            root_promote(thread, i, lines);
        }
    }
}

// When a single line's move fails low, the others get their turn before the window is widened. That
// finds a rescue sooner than learning first how bad the move is.
void SIMD_NAME(alphabeta_iterate)(SearchThread *thread, int lines, int root_depth) {
    const RootMove *best = thread->root_moves;
    int former_score = best->score;
    int depth = root_depth - ONE_PLY;
    // The fall of the best move says little about the one that replaces it.
    int hope = lines == 1 ? clamp_int(former_score, -MAX_NETWORK_SCORE, 0) : -MAX_NETWORK_SCORE;
    for (int margin = aspiration_margin(depth);; margin *= 3) {
        int floor = lines == 1 ? widen(best->score, -margin) : -INFINITE_SCORE;
        search_root_moves(thread, lines, depth, floor, hope);
        if (thread->budget.is_spent || best->score > floor) {
            break;
        }
        hope = clamp_int(floor, -MAX_NETWORK_SCORE, hope); // as every move has failed low
    }
    root_sort(thread, lines, former_score);
}
