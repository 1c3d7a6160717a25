#include "losing/search/root.h"

#include "losing/search/depth.h"
#include "losing/search/path.h"
#include "losing/search/search.h"

// Of a round's nodes, for each of the two probes after it. The side that leads gets more.
enum { PROBE_PERCENT = 4, SCORE_PER_PERCENT = 5, MOST_PROBE_PERCENT = 120, LEAST_PROBE = 200 };

enum { FIRST_ASPIRING_PLIES = 4, ASPIRATION = 70 };

static uint64_t sum_repeats(const Tree *tree) {
    uint64_t sum = 0;
    for (int back = 0; back <= min_int(tree->nodes[0].clock, FIFTY_MOVE_PLIES); back++) {
        sum += path_was_repeated(tree, path_key(tree, -back)) ? path_key(tree, -back) : 0;
    }
    return sum;
}

void root_recall_game(Tree *tree, const History *history) {
    memset(tree->keys, 0, FIFTY_MOVE_PLIES * sizeof *tree->keys);
    size_t first = history->count > FIFTY_MOVE_PLIES ? history->count - FIFTY_MOVE_PLIES : 0;
    Position earliest = history_position_at(history, first);
    LosingBoard board = losing_board_of(&earliest);
    for (size_t i = first; i < history->count; i++) {
        tree->keys[FIFTY_MOVE_PLIES - (history->count - i)] = losing_key(&board);
        board = losing_board_after(&board, losing_move_pack(history->steps[i].move));
    }
    tree->keys[FIFTY_MOVE_PLIES] = losing_key(&board);
    tree->nodes[0].board = board;
    tree->nodes[0].clock = history->position.clock;
    tree->repeats = sum_repeats(tree);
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

static int bounded(const RootMove *entry, int score) {
    return clamp_int(score, entry->bounds.floor, entry->bounds.ceiling);
}

static void find_doubts(Tree *tree, const MoveList *moves, Ordering *ordering) {
    ordering->board = &tree->nodes[0].board;
    losing_list_moves(ordering->board, &ordering->list);
    ordering->list.count = moves->count;
    for (int i = 0; i < moves->count; i++) {
        ordering->list.moves[i] = losing_move_pack(moves->moves[i]);
    }
    if (ordering->list.are_captures) {
        ordering_find_doubts(ordering, NULL, NULL);
        return;
    }
    Activations activations;
    SIMD_CHOOSE(nnue_forward)(&tree->evaluator, ordering->board, &activations);
    ordering_find_doubts(ordering, tree->evaluator.network, &activations);
}

// An earlier search may have proved a win that this one has no time to find again.
static void recall_win(const Tree *tree, RootMove *entry) {
    TableEntry stored;
    if (table_find(tree->table, path_key(tree, 0), 0, &stored) && stored.move == entry->move &&
        stored.score > 0 && path_trusts_end(tree, 0, &stored) && !tree->repeats) {
        entry->bounds.floor = bounded(entry, stored.score);
    }
}

// Within the tables, the bounds guard the result, and the search is left to find the end itself.
void root_start(Root *root, const SearchRequest *request) {
    Tree *tree = &root->tree;
    tree->noise = request->noise;
    tree->seed = request->seed;
    tree->oracle =
        request->knowledge ? ((const LosingKnowledge *)request->knowledge)->oracle : (Oracle){0};
    tree->fault.message[0] = '\0';

    Ordering ordering;
    find_doubts(tree, request->first_moves, &ordering);
    root->count = ordering.list.count;
    for (int i = 0; i < root->count; i++) {
        RootMove *entry = &root->moves[i];
        entry->move = ordering.list.moves[i];
        entry->doubt = ordering.doubts[i];
        entry->shortfall = 0;
        entry->bounds = bounds_of_move(tree, entry->move);
        recall_win(tree, entry);
        entry->score = bounded(entry, -entry->doubt);
        entry->rest.length = 0;
        promote(root, i, root->count);
    }
    if (bb_count(losing_occupied(&tree->nodes[0].board)) <= tree->oracle.table_men) {
        tree->oracle.table_men = 0;
    }
}

static int search_move(Root *root, RootMove *entry, int depth, Window window) {
    root->tree.nodes[1].best.length = 0;
    if (entry->bounds.ceiling <= window.alpha) {
        return entry->bounds.ceiling;
    }
    int score = SIMD_CHOOSE(tree_search_move)(&root->tree, 0, entry->move, depth, window);
    if (score != bounded(entry, score)) {
        root->tree.nodes[1].best.length = 0;
    }
    score = bounded(entry, score);
    if (score_is_loss(score) && score < window.beta && !root->tree.budget.is_spent) {
        entry->bounds.ceiling = score;
    }
    return score;
}

static int widened(int score, int margin) {
    return score_is_decisive(score + margin) ? (margin > 0 ? INFINITE_SCORE : -INFINITE_SCORE)
                                             : score + margin;
}

// Tries a narrow window round a guess first. A score of `floor` or less is not made exact.
static int search_exactly(Root *root, RootMove *entry, int depth, int guess, int floor) {
    int margin = depth >= FIRST_ASPIRING_PLIES * ONE_PLY ? ASPIRATION : 2 * INFINITE_SCORE;
    Window window = {max_int(floor, widened(guess, -margin)), widened(guess, margin)};
    for (;;) {
        int score = search_move(root, entry, depth, window);
        if (root->tree.budget.is_spent || score <= floor ||
            (score > window.alpha && score < window.beta)) {
            return score;
        }
        margin *= 2;
        window = score >= window.beta
                     ? (Window){window.alpha, widened(score, margin)}
                     : (Window){max_int(floor, widened(score, -margin)), window.beta};
    }
}

static bool may_beat(Root *root, int index, int depth, int alpha) {
    RootMove *entry = &root->moves[index];
    Window window = {alpha, alpha + 1};
    int reduction = reduction_at_root(index, depth, entry->doubt, entry->shortfall);
    int score = search_move(root, entry, depth - reduction, window);
    if (score > alpha && reduction > 0) {
        score = search_move(root, entry, depth, window);
    }
    entry->shortfall = max_int(0, alpha - score);
    return score > alpha;
}

// A round that is broken off, or a probe, may leave the lines out of order, or a lost move first
// while others might hold. One of those then takes its place, and the score that it had.
static void put_in_order(Root *root, int lines, int former_score) {
    for (int i = 0; i < lines; i++) {
        root->moves[i].score = bounded(&root->moves[i], root->moves[i].score);
        promote(root, i, lines);
    }
    for (int i = lines; i < root->count && score_is_loss(root->moves[0].score); i++) {
        RootMove *entry = &root->moves[i];
        if (!score_is_loss(entry->bounds.ceiling)) {
            entry->score =
                bounded(entry, clamp_int(former_score, -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE));
            entry->rest.length = 0;
            promote(root, i, lines);
        }
    }
}

void root_search_round(Root *root, int lines, int plies) {
    int former_score = root->moves[0].score;
    int depth = (plies - 1) * ONE_PLY;
    for (int i = 0; i < root->count && !root->tree.budget.is_spent; i++) {
        RootMove *entry = &root->moves[i];
        int alpha = i < lines ? -INFINITE_SCORE : root->moves[lines - 1].score;
        if (i >= lines && (!may_beat(root, i, depth, alpha) || root->tree.budget.is_spent)) {
            continue;
        }
        int score = search_exactly(root, entry, depth, i < lines ? entry->score : alpha, alpha);
        if (!root->tree.budget.is_spent && score > alpha) {
            entry->score = score;
            entry->rest = root->tree.nodes[1].best;
            promote(root, i, lines);
        } else if (root->tree.budget.is_spent && i >= lines &&
                   !(alpha > 0 && score_is_decisive(alpha))) {
            // It has beaten the best, though there was no time to learn by how much.
            entry->score = max_int(alpha + 1, -MAX_NETWORK_SCORE);
            entry->rest.length = 0;
            promote(root, i, lines);
        }
    }
    put_in_order(root, lines, former_score);
}

static int probe_from(Root *root, Probe *probe, int ply, uint64_t round_nodes) {
    int lead = ply == 0 ? root->moves[0].score : -root->moves[0].score;
    int percent = clamp_int(PROBE_PERCENT + lead / SCORE_PER_PERCENT, 0, MOST_PROBE_PERCENT);
    uint64_t nodes = round_nodes * (uint64_t)percent / 100;
    if (nodes < LEAST_PROBE) {
        return 0;
    }
    probe->tree = &root->tree;
    probe->limit = nodes < MAX_PROBE_NODES ? (uint32_t)nodes : MAX_PROBE_NODES;
    return SIMD_CHOOSE(probe_for_win)(probe, ply);
}

// The next round will find the same through the table, but there may be no time for it.
void root_probe(Root *root, ProbeNode *room, uint64_t round_nodes) {
    Probe probe = {.nodes = room};
    int score = probe_from(root, &probe, 0, round_nodes);
    for (int i = 0; score > 0 && i < root->count; i++) {
        if (root->moves[i].move == probe.winning_move) {
            root->moves[i].score = score;
            root->moves[i].rest.length = 0;
            promote(root, i, 1);
            return;
        }
    }
    path_play(&root->tree, 0, root->moves[0].move);
    score = probe_from(root, &probe, 1, round_nodes);
    if (score > 0) {
        root->moves[0].bounds.ceiling = bounded(root->moves, -score);
        root->moves[0].rest.length = 0;
        put_in_order(root, 1, root->moves[0].score);
    }
}

void root_describe(const RootMove *entry, SearchLine *line) {
    int turns = score_is_forced(entry->score) ? score_turns_to_end(entry->score) : 0;
    line->is_draw = entry->bounds.is_draw;
    line->score = line->is_draw ? 0 : entry->score;
    line->mate = entry->score > 0 ? turns : -turns;
    line->turn_length = 1;
    line->length = entry->rest.length + 1;
    line->moves[0] = losing_move_unpack(entry->move);
    for (int i = 0; i < entry->rest.length; i++) {
        line->moves[i + 1] = losing_move_unpack(entry->rest.moves[i]);
    }
}
