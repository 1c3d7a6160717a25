// Lists all the mates of a series, and counts the orders in which each can be played.
//
// For each length, a depth-first search follows only the moves after which the exhaustive search
// finds a mate. A solution is a multiset of moves, known by an order-independent hash, its
// fingerprint. Its orders are counted by a memoised search over the moves still to be played. Any
// limit that is met clears `is_complete`.
#include "series/mate/finder.h"

#include <string.h>

#include "base/array.h"
#include "series/mate/searches.h"

enum { VISITED_SIZE = 1 << 22, MAX_VISITED = VISITED_SIZE / 4 * 3, ORDER_CACHE_SIZE = 1 << 20 };

typedef struct ListingFrame {
    SeriesBoard board;
    ChessMoves moves;
} ListingFrame;

typedef struct OrderCount {
    uint64_t key; // of a position and the moves that are still to be played
    int64_t orders;
} OrderCount;

typedef struct MateListing {
    Solutions *solutions;
    ListingFrame frames[MAX_SERIES];
    MoveLine line;
    MoveLine scratch;
    SeriesWorker worker; // its budget is spent too when a list is full
    NoMateTable table;
    ExhaustiveSearch exhaustive;
    bool is_undecided;
    int visited_count;
    uint64_t visited[VISITED_SIZE]; // sets of moves: with their position, or alone for a solution
    MoveLine permuted;              // the solution whose orders are being counted
    SeriesBoard order_boards[MAX_SERIES];
    OrderCount order_cache[ORDER_CACHE_SIZE];
} MateListing;

// The sum of these over some moves is the same in every order.
static uint64_t move_fingerprint(Move move) {
    return random_mix((uint64_t)(1 << 24 | move.promotion << 16 | move.from << 8 | move.to));
}

// Counts the orders in which the rest of `permuted` mates. The count saturates at INT64_MAX, and is
// too low if the budget runs out.
static int64_t count_orders(MateListing *listing, int played, uint64_t fingerprint) {
    const SeriesBoard *board = &listing->order_boards[played];
    Move *moves = &listing->permuted.moves[played];
    int left = listing->permuted.length - played;
    if (left == 1) {
        return line_mates(&listing->worker, board, moves, 1);
    }
    uint64_t key = series_key(board) + fingerprint;
    OrderCount *cached = &listing->order_cache[key % ORDER_CACHE_SIZE];
    if (cached->key == key) {
        return cached->orders;
    }
    int64_t orders = 0;
    for (int i = 0; i < left && budget_spend(&listing->worker.budget, 1); i++) {
        if (move_is_available(board, moves[i], false) && !moves_have(moves, i, moves[i])) {
            move_swap(&moves[0], &moves[i]);
            listing->order_boards[played + 1] = *board;
            series_play(&listing->order_boards[played + 1], moves[0], false);
            int64_t more =
                count_orders(listing, played + 1, fingerprint - move_fingerprint(moves[0]));
            orders += min_int64(more, INT64_MAX - orders);
            move_swap(&moves[0], &moves[i]);
        }
    }
    if (!listing->worker.budget.is_spent) {
        *cached = (OrderCount){key, orders};
    }
    return orders;
}

void solutions_free(Solutions *solutions) {
    free(solutions->items);
    free(solutions->moves);
    *solutions = (Solutions){0};
}

static bool is_first_visit(MateListing *listing, uint64_t key) {
    uint64_t slot = key % VISITED_SIZE;
    for (; listing->visited[slot]; slot = (slot + 1) % VISITED_SIZE) {
        if (listing->visited[slot] == key) {
            return false;
        }
    }
    listing->visited[slot] = key;
    listing->worker.budget.is_spent |= ++listing->visited_count >= MAX_VISITED;
    return true;
}

static bool append(Solutions *list, const MoveLine *mate, int64_t orders) {
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1) ||
        !ARRAY_RESERVE(list->moves, list->move_capacity, list->move_count + (size_t)mate->length)) {
        return false;
    }
    list->items[list->count++] = (Solution){list->move_count, mate->length, orders};
    memcpy(list->moves + list->move_count, mate->moves, (size_t)mate->length * sizeof(Move));
    list->move_count += (size_t)mate->length;
    return true;
}

static void add_solution(MateListing *listing, const MoveLine *mate) {
    Solutions *list = listing->solutions;
    uint64_t fingerprint = 0;
    for (int i = 0; i < mate->length; i++) {
        fingerprint += move_fingerprint(mate->moves[i]);
    }
    if (!is_first_visit(listing, fingerprint)) {
        return;
    }
    if (list->count == MAX_SOLUTIONS ||
        list->move_count + (size_t)mate->length > MAX_SOLUTION_MOVES) {
        listing->worker.budget.is_spent = true;
        return;
    }
    listing->permuted = *mate;
    int64_t orders = max_int64(1, count_orders(listing, 0, fingerprint));
    // A count that was cut short is listed only where there would be no solution otherwise.
    if (!listing->worker.budget.is_spent || list->count == 0) {
        series_worker_require(&listing->worker, append(list, mate, orders));
    }
}

static bool may_mate_in(MateListing *listing, const SeriesBoard *board, int moves) {
    ExhaustiveRequest request = {board, NULL, moves, true};
    ExhaustiveResult result = SIMD_CHOOSE(exhaustive_run)(&listing->exhaustive, &listing->worker,
                                                          &request, UINT64_MAX, &listing->scratch);
    listing->is_undecided |= result == EXHAUSTIVE_UNDECIDED;
    return result == EXHAUSTIVE_MATE;
}

static void list_last_moves(MateListing *listing, const ListingFrame *frame) {
    Move *last = &listing->line.moves[listing->line.length - 1];
    MoveCursor cursor = move_cursor_of(&frame->board, &frame->moves.checks);
    while (!listing->worker.budget.is_spent && move_cursor_next(&cursor, last)) {
        Tristate mates = check_mates(&listing->worker, &frame->board, *last);
        listing->is_undecided |= mates == TRI_UNKNOWN;
        if (mates == TRI_YES) {
            add_solution(listing, &listing->line);
        }
    }
}

// Follows only moves after which the exhaustive search finds a mate of exactly the line's length.
static void list_from(MateListing *listing, int played, uint64_t fingerprint) {
    ListingFrame *frame = &listing->frames[played];
    int left = listing->line.length - played;
    series_chess_moves(&frame->board, &frame->moves);
    if (left == 1) {
        list_last_moves(listing, frame);
        return;
    }
    Move *move = &listing->line.moves[played];
    SeriesBoard *next = &frame[1].board;
    MoveCursor cursor = move_cursor_of(&frame->board, &frame->moves.quiet);
    while (budget_spend(&listing->worker.budget, 1) && move_cursor_next(&cursor, move)) {
        *next = frame->board;
        series_play(next, *move, false);
        uint64_t extended = fingerprint + move_fingerprint(*move);
        if (may_mate_in(listing, next, left - 1) &&
            is_first_visit(listing, extended + series_key(next) + (uint64_t)left)) {
            list_from(listing, played + 1, extended);
        }
    }
}

// The mate that mate_find gave is listed first, since the full list may be out of reach.
static void list_all(MateListing *listing, const MateRequest *request) {
    Solutions *solutions = listing->solutions;
    const SeriesBoard *start = &listing->frames[0].board;
    const MoveLine *found = &solutions->answer.line;
    add_solution(listing, found);
    int longest = request->wants_shortest ? found->length : series_moves_left(start);
    int length = must_mate_last(start) ? longest : 1;
    for (; length <= longest && !listing->worker.budget.is_spent; length++) {
        listing->line.length = length;
        list_from(listing, 0, 0);
    }
    solutions->is_complete = !listing->worker.budget.is_spent && !listing->is_undecided &&
                             (solutions->answer.is_shortest || !request->wants_shortest);
    solutions->answer.nodes = listing->worker.budget.nodes;
}

// Sorts by length. Only the first solution, which mate_find gave, can be out of place.
static void move_first_into_place(Solutions *solutions) {
    Solution *items = solutions->items;
    for (size_t i = 1; i < solutions->count && items[i].length < items[i - 1].length; i++) {
        Solution longer = items[i - 1];
        items[i - 1] = items[i];
        items[i] = longer;
    }
}

bool solutions_find(const MateRequest *request, Solutions *solutions, Error *error) {
    if (!mate_find(request, &solutions->answer, error)) {
        return false;
    }
    solutions->is_complete = solutions->answer.verdict == MATE_NONE;
    if (solutions->answer.verdict != MATE_FOUND) {
        return true;
    }
    MateListing *listing = calloc(1, sizeof *listing);
    if (!listing) {
        return FAIL_MEMORY(error);
    }
    listing->solutions = solutions;
    listing->frames[0].board = listing->order_boards[0] = series_board_of(request->position);
    listing->worker.budget = budget_share(request->stop, request->nodes, 1, NULL);
    listing->worker.budget.nodes = solutions->answer.nodes;
    listing->worker.legality = legality_of(MAX_EXHAUSTIVE_LEGALITY_WORK);
    listing->exhaustive.table = &listing->table;
    bool is_done = no_mate_table_create(&listing->table, request->hash_mb, error);
    if (is_done) {
        list_all(listing, request);
        move_first_into_place(solutions);
        is_done = !listing->worker.lacks_memory || FAIL_MEMORY(error);
    }
    free(listing->exhaustive.frames);
    series_worker_free(&listing->worker);
    free(listing->table.entries);
    free(listing);
    return is_done;
}
