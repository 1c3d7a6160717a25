// Walks through a series breadth first, one layer for each move, and meets each position once.
//
// A "shuttle" is a move there and back that changes nothing. A position that has one, or comes
// after one that has, "can wait": it is also reached with two, four or any even number of moves
// fewer left. So it is expanded once for each parity, and the walk is over when no new position
// turns up, however long the series is.
#include "series/solve/ends.h"

#include <string.h>

#include "base/array.h"

enum {
    SCORES = 1024, // they range from 0 to one less
    NOISE = 24,
    MOVES_PER_NODE = 4,
    FIRST_CAPACITY = 256,
};

// A position of the walk, or an end, as the move that leads to it.
typedef struct WalkStep {
    uint32_t parent;
    Move move;     // from and to the same square for a stalemate
    bool can_wait; // for an end: whether it must, to fill the series
} WalkStep;

typedef struct ScoredStep {
    WalkStep step;
    int score;
} ScoredStep;

typedef struct ScoredSteps {
    ScoredStep *items;
    size_t count;
    size_t capacity;
} ScoredSteps;

// With linear probing. No key is 0.
typedef struct KeySet {
    uint64_t *keys;
    size_t count;
    size_t capacity;
} KeySet;

typedef struct WalkFrame {
    SeriesBoard board;
    uint32_t node;
} WalkFrame;

struct EndWalk {
    SeriesWorker *worker;
    const EndsRequest *request;
    size_t bytes;
    WalkStep *nodes; // layer after layer
    size_t count;
    size_t capacity;
    KeySet seen;
    KeySet seen_ends;
    ScoredSteps children; // with an order, those of this layer
    ScoredSteps ends;     // and all ends
    WalkFrame *path;      // from the start to the node in hand
    size_t path_capacity;
    int depth;
    WalkStep end; // that is being visited
    int start_material;
    bool is_over;
    EndsCoverage coverage;
};

// Some memory is always left for the walks that the visitor starts.
static bool take_bytes(EndWalk *walk, size_t bytes) {
    size_t *left = walk->request->bytes_left;
    if (bytes > *left - *left / 8) {
        return false;
    }
    *left -= bytes;
    walk->bytes += bytes;
    return true;
}

static bool give_up(EndWalk *walk) {
    walk->is_over = true;
    return false;
}

// Makes room for one more item, or ends the walk.
static void *grown(EndWalk *walk, void *items, size_t *capacity, size_t item_size) {
    size_t added = *capacity / 2 + FIRST_CAPACITY;
    if (*capacity + added > UINT32_MAX || !take_bytes(walk, added * item_size)) {
        give_up(walk);
        return items;
    }
    void *moved = realloc(items, (*capacity + added) * item_size);
    walk->is_over |= !series_worker_require(walk->worker, moved != NULL);
    *capacity += moved ? added : 0;
    return moved ? moved : items;
}

ALWAYS_INLINE uint64_t *slot_of(const KeySet *set, uint64_t key) {
    size_t index = key_scale(key, set->capacity);
    while (set->keys[index] && set->keys[index] != key) {
        index = index + 1 < set->capacity ? index + 1 : 0;
    }
    return &set->keys[index];
}

static bool key_set_grow(EndWalk *walk, KeySet *set) {
    KeySet larger = {NULL, set->count, 2 * set->capacity + FIRST_CAPACITY};
    if (!take_bytes(walk, larger.capacity * sizeof *set->keys)) {
        return false;
    }
    larger.keys = calloc(larger.capacity, sizeof *set->keys);
    if (!larger.keys) {
        series_worker_require(walk->worker, false);
        return false;
    }
    for (size_t i = 0; i < set->capacity; i++) {
        if (set->keys[i]) {
            *slot_of(&larger, set->keys[i]) = set->keys[i];
        }
    }
    free(set->keys);
    walk->bytes -= set->capacity * sizeof *set->keys;
    *walk->request->bytes_left += set->capacity * sizeof *set->keys;
    *set = larger;
    return true;
}

// Whether the key is new. TRI_UNKNOWN if it is, but there is no room to remember it.
ALWAYS_INLINE Tristate key_set_add(EndWalk *walk, KeySet *set, uint64_t key) {
    key += !key;
    bool has_room = set->count < set->capacity / 4 * 3 || key_set_grow(walk, set);
    if (set->capacity > 0 && *slot_of(set, key)) {
        return TRI_NO;
    }
    if (!has_room) {
        return TRI_UNKNOWN;
    }
    *slot_of(set, key) = key;
    set->count++;
    return TRI_YES;
}

// A double step matters only beside an enemy pawn, and those do not move during the series.
ALWAYS_INLINE void play_step(SeriesBoard *board, Move move, bool ends_series) {
    series_move_piece(board, move);
    if (board->en_passant) {
        int rank = board->side == WHITE ? 3 : 4;
        Bitboard256 beside = bb256_beside(bb256_and(board->men.pawns, series_enemies(board)), 1);
        board->en_passant &= (uint8_t)(beside.words[rank / 4] >> RANK_STEP * (rank % 4));
    }
    series_count_move(board, ends_series);
}

// Brings the path to a node. Neighbours in a layer share most of it.
static void seek(EndWalk *walk, uint32_t node, int depth) {
    int shared = depth;
    for (; shared > walk->depth || walk->path[shared].node != node; shared--) {
        walk->path[shared].node = node;
        node = walk->nodes[node].parent;
    }
    for (WalkFrame *frame = &walk->path[shared + 1]; frame <= &walk->path[depth]; frame++) {
        frame->board = frame[-1].board;
        play_step(&frame->board, walk->nodes[frame->node].move, false);
    }
    walk->depth = depth;
}

static bool find_shuttle(const SeriesBoard *board, const MoveSet *quiet, Move *there) {
    if ((board->played == 0 && board->en_passant) || series_in_check(board, board->side)) {
        return false;
    }
    Bitboard256 occupied = series_occupied(board);
    MoveCursor cursor = move_cursor_of(board, quiet);
    while (move_cursor_next(&cursor, there)) {
        if (!bb256_has(&board->men.pawns, there->from) && !bb256_has(&occupied, there->to)) {
            SeriesBoard after = *board;
            series_move_piece(&after, *there);
            if (after.castling == board->castling) {
                return true;
            }
        }
    }
    return false;
}

// In eighths of a pawn. A pawn gains as it nears promotion.
static int material_of(const SeriesBoard *board, Color color) {
    static const int PAWN_BY_RANK[8] = {0, 8, 9, 11, 14, 20, 32};
    const SeriesMen *men = &board->men;
    Bitboard256 own = men->colors[color];
    int material = 24 * bb256_count(bb256_and(own, men->knights)) +
                   28 * bb256_count(bb256_and(own, men->diagonal)) +
                   44 * bb256_count(bb256_and(own, men->straight));
    FOR_EACH_SQUARE(square, bb256_and(own, men->pawns)) {
        material += PAWN_BY_RANK[color == WHITE ? rank_of(square) : 7 - rank_of(square)];
    }
    return material;
}

static int material_lead(const EndWalk *walk, const SeriesBoard *board) {
    Color mover = walk->request->start->board.side;
    return material_of(board, mover) - material_of(board, opponent_of(mover));
}

// Sixteen times the binary logarithm, roughly.
static int log_scale(uint64_t count) {
    int bits = 63 - __builtin_clzll(count + 1);
    return 16 * bits + (int)(((count + 1) << 4 >> bits) & 15);
}

// What the last move threatens to take, or at an end, what the order asks for.
static int prospects_of(const EndWalk *walk, const SeriesBoard *board, Move move) {
    enum { PER_FLIGHT = 4, PER_VICTIM = 10, FOR_CHECK = 16, MANY_ENDS = 16 * 24 };
    Color mover = walk->request->start->board.side;
    if (board->side == mover) {
        Bitboard256 victims = bb256_without(series_enemies(board), board->men.pawns);
        return PER_VICTIM * bb256_meet(series_targets(board, move.to), victims);
    }
    if (walk->request->order == ENDS_FOR_ATTACK) {
        budget_spend(&walk->worker->budget, 1);
        return MANY_ENDS - log_scale(SIMD_NAME(ends_estimate)(board));
    }
    return PER_FLIGHT * bb256_count(series_flights(board, mover)) +
           FOR_CHECK * series_is_attacked(board, board->kings[board->side], mover);
}

static void add_scored(EndWalk *walk, ScoredSteps *steps, WalkStep step, int score) {
    if (steps->count == steps->capacity) {
        steps->items = grown(walk, steps->items, &steps->capacity, sizeof *steps->items);
    }
    if (!walk->is_over) {
        score += SCORES / 4 - walk->start_material + random_below(&walk->worker->random, NOISE);
        steps->items[steps->count++] = (ScoredStep){step, clamp_int(score, 0, SCORES - 1)};
    }
}

// Keeps the order of those that stay. Returns whether any had to go.
static bool keep_best(ScoredSteps *steps, size_t width) {
    if (steps->count <= width) {
        return false;
    }
    uint32_t counts[SCORES] = {0};
    for (size_t i = 0; i < steps->count; i++) {
        counts[steps->items[i].score]++;
    }
    int lowest = SCORES - 1;
    size_t ties = width;
    for (; counts[lowest] < ties; lowest--) {
        ties -= counts[lowest];
    }
    size_t kept = 0;
    for (size_t i = 0; i < steps->count; i++) {
        int score = steps->items[i].score;
        if (score > lowest || (score == lowest && ties > 0)) {
            ties -= score == lowest;
            steps->items[kept++] = steps->items[i];
        }
    }
    steps->count = kept;
    return true;
}

static void add_node(EndWalk *walk, WalkStep step) {
    if (walk->count == walk->capacity) {
        walk->nodes = grown(walk, walk->nodes, &walk->capacity, sizeof *walk->nodes);
    }
    if (!walk->is_over) {
        walk->nodes[walk->count++] = step;
    }
}

static void offer_child(EndWalk *walk, WalkStep step) {
    SeriesBoard child = walk->path[walk->depth].board;
    play_step(&child, step.move, false);
    uint64_t timing = (uint64_t)(step.can_wait ? child.played % 2 : 2 + child.played);
    Tristate is_new = key_set_add(walk, &walk->seen, series_key(&child) ^ random_mix(timing));
    if (is_new == TRI_UNKNOWN) {
        give_up(walk);
    } else if (is_new == TRI_YES && walk->request->order == ENDS_AS_THEY_COME) {
        add_node(walk, step);
    } else if (is_new == TRI_YES) {
        add_scored(walk, &walk->children, step,
                   material_lead(walk, &child) + prospects_of(walk, &child, step.move));
    }
}

static bool is_stalemate(WalkStep end) {
    return end.move.from == end.move.to;
}

ALWAYS_INLINE void make_end(const EndWalk *walk, WalkStep step, SeriesState *end) {
    end->board = walk->path[walk->depth].board;
    if (!is_stalemate(step)) {
        play_step(&end->board, step.move, true);
    }
    series_state_finish(end, walk->request->start);
}

static void visit(EndWalk *walk, WalkStep step, const SeriesState *end) {
    walk->end = step;
    walk->is_over |=
        !walk->request->visit(walk->request->context, end, walk) || walk->worker->budget.is_spent;
}

static void offer_end(EndWalk *walk, WalkStep step) {
    SeriesState end;
    make_end(walk, step, &end);
    Tristate is_new = key_set_add(walk, &walk->seen_ends, series_key(&end.board) + end.board.side);
    walk->coverage.has_repeats |= is_new == TRI_UNKNOWN;
    if (is_new != TRI_NO && walk->request->order == ENDS_AS_THEY_COME) {
        visit(walk, step, &end);
    } else if (is_new != TRI_NO) {
        int prospects = is_stalemate(step) ? SCORES : prospects_of(walk, &end.board, step.move);
        add_scored(walk, &walk->ends, step, material_lead(walk, &end.board) + prospects);
    }
}

// A check ends the series wherever it is legal. Returns whether one is legal without waiting.
static bool offer_checks(EndWalk *walk, const MoveSet *checks, bool may_finish) {
    const WalkFrame *frame = &walk->path[walk->depth];
    EarlyCheck rule = frame->board.rules->early_check;
    bool is_any_legal = false;
    MoveCursor cursor = move_cursor_of(&frame->board, checks);
    for (Move check; !walk->is_over && move_cursor_next(&cursor, &check);) {
        Tristate is_legal =
            series_is_last_move(&frame->board) || rule == EARLY_CHECK_ENDS_SERIES ? TRI_YES
            : rule == EARLY_CHECK_ILLEGAL                                         ? TRI_NO
                                          : check_mates(walk->worker, &frame->board, check);
        walk->coverage.is_complete &= is_legal != TRI_UNKNOWN;
        is_any_legal |= is_legal != TRI_NO;
        if (is_legal == TRI_YES || may_finish) {
            offer_end(walk, (WalkStep){frame->node, check, is_legal != TRI_YES});
        }
    }
    return is_any_legal;
}

static void expand(EndWalk *walk) {
    const WalkFrame *frame = &walk->path[walk->depth];
    ChessMoves moves;
    series_chess_moves(&frame->board, &moves);
    int left = series_moves_left(&frame->board);
    Move move;
    bool can_wait = walk->nodes[frame->node].can_wait ||
                    (left > 2 && find_shuttle(&frame->board, &moves.quiet, &move));
    bool may_finish = left == 1 || (can_wait && left % 2 == 1);
    if (!offer_checks(walk, &moves.checks, may_finish) && moves.quiet.count == 0 &&
        !walk->is_over) {
        offer_end(walk, (WalkStep){frame->node});
    }
    MoveCursor cursor = move_cursor_of(&frame->board, &moves.quiet);
    while (!walk->is_over && move_cursor_next(&cursor, &move)) {
        if (left > 1) {
            offer_child(walk, (WalkStep){frame->node, move, can_wait});
        }
        if (may_finish && !walk->is_over) {
            offer_end(walk, (WalkStep){frame->node, move, left > 1});
        }
    }
    int made = moves.checks.count + moves.quiet.count * (may_finish + (left > 1));
    walk->is_over |= !budget_spend(&walk->worker->budget, 1 + made / MOVES_PER_NODE);
}

static void walk_layers(EndWalk *walk) {
    size_t first = 0;
    size_t width = (size_t)walk->request->width;
    for (int depth = 0; first < walk->count && !walk->is_over; depth++) {
        if (!ARRAY_RESERVE(walk->path, walk->path_capacity, (size_t)depth + 1)) {
            walk->is_over = !series_worker_require(walk->worker, false);
            return;
        }
        walk->path[0] = (WalkFrame){walk->request->start->board, 0};
        for (size_t last = walk->count; first < last && !walk->is_over; first++) {
            seek(walk, (uint32_t)first, depth);
            expand(walk);
        }
        walk->coverage.is_narrowed |= keep_best(&walk->children, width);
        walk->coverage.is_complete &= !keep_best(&walk->ends, width) && !walk->coverage.is_narrowed;
        for (size_t i = 0; i < walk->children.count; i++) {
            add_node(walk, walk->children.items[i].step);
        }
        walk->children.count = 0;
    }
}

// The best first. No two compare equal, so that every qsort gives the same order.
static int compare_steps(const void *first, const void *second) {
    const ScoredStep *a = first;
    const ScoredStep *b = second;
    if (a->score != b->score) {
        return b->score - a->score;
    }
    if (a->step.parent != b->step.parent) {
        return a->step.parent < b->step.parent ? -1 : 1;
    }
    return memcmp(&a->step.move, &b->step.move, sizeof(Move));
}

static void visit_in_order(EndWalk *walk) {
    if (walk->ends.count > 0) {
        qsort(walk->ends.items, walk->ends.count, sizeof(ScoredStep), compare_steps);
    }
    for (size_t i = 0; i < walk->ends.count && !walk->is_over; i++) {
        WalkStep step = walk->ends.items[i].step;
        int depth = 0;
        for (uint32_t node = step.parent; node > 0; node = walk->nodes[node].parent) {
            depth++;
        }
        seek(walk, step.parent, depth);
        SeriesState end;
        make_end(walk, step, &end);
        visit(walk, step, &end);
    }
}

EndsCoverage SIMD_NAME(ends_visit)(SeriesWorker *worker, const EndsRequest *request) {
    EndWalk walk = {worker, request, .coverage = {.is_complete = true}};
    walk.start_material = material_lead(&walk, &request->start->board);
    add_node(&walk, (WalkStep){0});
    walk_layers(&walk);
    visit_in_order(&walk);
    walk.coverage.is_complete &= !walk.is_over;
    *request->bytes_left += walk.bytes;
    free(walk.nodes);
    free(walk.seen.keys);
    free(walk.seen_ends.keys);
    free(walk.children.items);
    free(walk.ends.items);
    free(walk.path);
    return walk.coverage;
}

EndsCoverage SIMD_NAME(ends_coverage)(const EndWalk *walk) {
    return walk->coverage;
}

void SIMD_NAME(ends_trace)(const EndWalk *walk, MoveLine *line) {
    int spare = walk->end.can_wait ? series_moves_left(&walk->path[walk->depth].board) - 1 : 0;
    line->length = 0;
    for (int depth = 0; depth <= walk->depth; depth++) {
        const WalkFrame *frame = &walk->path[depth];
        if (depth > 0) {
            line->moves[line->length++] = walk->nodes[frame->node].move;
        }
        if (spare > 0) {
            ChessMoves moves;
            series_chess_moves(&frame->board, &moves);
            Move there;
            for (bool waits = find_shuttle(&frame->board, &moves.quiet, &there); waits && spare > 0;
                 spare -= 2) {
                line->moves[line->length++] = there;
                line->moves[line->length++] = move_of(there.to, there.from, NO_ROLE);
            }
        }
    }
    if (!is_stalemate(walk->end)) {
        line->moves[line->length++] = walk->end.move;
    }
}
