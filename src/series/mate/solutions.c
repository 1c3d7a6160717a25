#include "series/mate/solutions.h"

#include <string.h>

#include "base/array.h"
#include "series/mate/orders.h"

enum { VISITED_SIZE = 1 << 22, MAX_VISITED = VISITED_SIZE / 4 * 3 };

typedef struct Level {
    SeriesBoard board;
    ChessMoves moves;
} Level;

typedef struct Listing {
    Solutions *solutions;
    Level levels[MAX_SERIES];
    Line line;
    Line scratch;
    Budget budget; // spent too when a list is full, or memory is short
    Referee referee;
    ProofTable table;
    Prover prover;
    OrderCounter counter;
    bool is_undecided;
    bool lacks_memory;
    int visited_count;
    uint64_t visited[VISITED_SIZE]; // sets of moves: with their position, or alone for a solution
} Listing;

void solutions_free(Solutions *solutions) {
    free(solutions->items);
    free(solutions->moves);
    *solutions = (Solutions){0};
}

static bool is_first_visit(Listing *listing, uint64_t key) {
    uint64_t slot = key % VISITED_SIZE;
    for (; listing->visited[slot]; slot = (slot + 1) % VISITED_SIZE) {
        if (listing->visited[slot] == key) {
            return false;
        }
    }
    listing->visited[slot] = key;
    listing->budget.is_spent |= ++listing->visited_count >= MAX_VISITED;
    return true;
}

static bool append(Solutions *list, const Line *mate, int64_t orders) {
    Solution *items = array_reserve(list->items, &list->capacity, list->count + 1, sizeof *items);
    list->items = items ? items : list->items;
    Move *moves = array_reserve(list->moves, &list->move_capacity,
                                list->move_count + (size_t)mate->length, sizeof *moves);
    list->moves = moves ? moves : list->moves;
    if (!items || !moves) {
        return false;
    }
    items[list->count++] = (Solution){list->move_count, mate->length, orders};
    memcpy(moves + list->move_count, mate->moves, (size_t)mate->length * sizeof *moves);
    list->move_count += (size_t)mate->length;
    return true;
}

static void add_solution(Listing *listing, const Line *mate) {
    Solutions *list = listing->solutions;
    if (!is_first_visit(listing, line_fingerprint(mate))) {
        return;
    }
    if (list->count == MAX_SOLUTIONS ||
        list->move_count + (size_t)mate->length > MAX_SOLUTION_MOVES) {
        listing->budget.is_spent = true;
        return;
    }
    int64_t orders;
    bool is_counted = orders_count(&listing->counter, &listing->levels[0].board, mate, &orders);
    // A count that was cut short is listed only where there would be no solution otherwise.
    bool is_wanted = !listing->budget.is_spent || list->count == 0;
    listing->lacks_memory |= !is_counted || (is_wanted && !append(list, mate, orders));
    listing->budget.is_spent |= listing->lacks_memory;
}

static bool may_mate_in(Listing *listing, const SeriesBoard *board, int moves) {
    if (!prover_start(&listing->prover, &(ProofRequest){board, NULL, moves, true})) {
        listing->lacks_memory = listing->budget.is_spent = true;
        return false;
    }
    ProverState proof = prover_run(&listing->prover, &listing->referee, &listing->budget,
                                   UINT64_MAX, &listing->scratch);
    listing->is_undecided |= proof == PROOF_UNDECIDED;
    return proof == PROOF_MATE;
}

static void list_last_moves(Listing *listing, const Level *level) {
    Move *last = &listing->line.moves[listing->line.length - 1];
    MoveCursor cursor = move_cursor_of(&level->board, &level->moves.checks);
    while (!listing->budget.is_spent && move_cursor_next(&cursor, last)) {
        Decision mates = check_mates(&listing->referee, &level->board, *last, &listing->budget);
        listing->is_undecided |= mates == DECISION_OPEN;
        if (mates == DECISION_YES) {
            add_solution(listing, &listing->line);
        }
    }
}

// Follows only moves after which the prover finds a mate of just the line's length.
static void list_from(Listing *listing, int played, uint64_t fingerprint) {
    Level *level = &listing->levels[played];
    int left = listing->line.length - played;
    series_chess_moves(&level->board, &level->moves);
    if (left == 1) {
        list_last_moves(listing, level);
        return;
    }
    Move *move = &listing->line.moves[played];
    SeriesBoard *next = &level[1].board;
    MoveCursor cursor = move_cursor_of(&level->board, &level->moves.quiet);
    while (budget_spend(&listing->budget, 1) && move_cursor_next(&cursor, move)) {
        *next = level->board;
        series_play(next, *move, false);
        uint64_t extended = fingerprint + move_fingerprint(*move);
        if (may_mate_in(listing, next, left - 1) &&
            is_first_visit(listing, extended + series_key(next) + (uint64_t)left)) {
            list_from(listing, played + 1, extended);
        }
    }
}

// The mate that is known comes in first, since the full list may be out of reach.
static void list_all(Listing *listing, const MateRequest *request) {
    Solutions *solutions = listing->solutions;
    const SeriesBoard *start = &listing->levels[0].board;
    const Line *known = &solutions->answer.line;
    add_solution(listing, known);
    int longest = request->wants_shortest ? known->length : series_moves_left(start);
    int length = must_mate_last(start) ? longest : 1;
    for (; length <= longest && !listing->budget.is_spent; length++) {
        listing->line.length = length;
        list_from(listing, 0, 0);
    }
    solutions->is_complete = !listing->budget.is_spent && !listing->is_undecided &&
                             (solutions->answer.is_shortest || !request->wants_shortest);
    solutions->answer.nodes = listing->budget.nodes;
}

// The rest are in order already.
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
    Listing *listing = calloc(1, sizeof *listing);
    if (!listing) {
        return FAIL_MEMORY(error);
    }
    listing->solutions = solutions;
    listing->levels[0].board = series_board_of(request->position);
    listing->budget = budget_share(request->stop, request->nodes, 1, NULL);
    listing->budget.nodes = solutions->answer.nodes;
    listing->referee = referee_of(MAX_PROOF_REFEREE_WORK);
    listing->prover.table = &listing->table;
    listing->counter.referee = &listing->referee;
    listing->counter.budget = &listing->budget;
    bool is_done = proof_table_create(&listing->table, mate_table_bytes(request), error);
    if (is_done) {
        list_all(listing, request);
        move_first_into_place(solutions);
        is_done = !listing->lacks_memory || FAIL_MEMORY(error);
    }
    order_counter_free(&listing->counter);
    prover_free(&listing->prover);
    referee_free(&listing->referee);
    free(listing->table.entries);
    free(listing);
    return is_done;
}
