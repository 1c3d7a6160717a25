// The exhaustive search for a mate within so many moves: a depth-limited depth-first search, pruned
// by an admissible lower bound as in IDA*. A transposition table lets it search a position once,
// whatever the order of the moves that lead there. Its stack is explicit, so that it can pause.
//
// Invariants:
// - The bound never rules out a real mate.
// - A position enters the table only when all its moves are refuted. One with an undecided chain of
//   cross-checks below it never does.
// - Each thread covers every move, and skips only what the table proves, so any one thread's
//   EXHAUSTIVE_NONE is a whole proof.
#include "base/array.h"
#include "series/mate/searches.h"

// A table entry is a key whose lowest bits hold the moves within which there is no mate. The key's
// own lowest bits help to choose the slot instead, so that none is lost.
enum { MOVES_MASK = 1023 };

// Threads split the moves between them at so many depths from the root.
enum { SHARED_DEPTHS = 3 };

enum { NODES_PER_PREPARATION = 4 };

struct ExhaustiveFrame {
    SeriesBoard board;
    ChessMoves moves;
    MoveCursor cursor;
    Move move;                 // the one that is being searched
    Preparations preparations; // with two moves left, the only ones that are searched
    uint64_t key;
    bool is_open;       // whether its moves have been generated
    bool is_first_pass; // which leaves about half of the moves to other threads
    bool is_undecided;
};

static uint64_t key_of(const ExhaustiveSearch *search, const SeriesBoard *board, int left) {
    return series_key(board) ^
           random_mix(2 * (uint64_t)(search->request.is_exact ? left : 0) + board->side);
}

// A bucket has two slots: one is depth-preferred, and the other is always replaced.
static _Atomic(uint64_t) *bucket_of(const NoMateTable *table, uint64_t key) {
    return &table->entries[key % (table->count / 2) * 2];
}

static bool table_has_proof(const NoMateTable *table, uint64_t key, int left) {
    _Atomic(uint64_t) *slots = bucket_of(table, key);
    for (int i = 0; i < 2; i++) {
        uint64_t entry = atomic_load_explicit(&slots[i], memory_order_relaxed);
        if ((entry ^ key) <= MOVES_MASK && (int)(entry & MOVES_MASK) >= left) {
            return true;
        }
    }
    return false;
}

static void table_store(const NoMateTable *table, uint64_t key, int left) {
    _Atomic(uint64_t) *slots = bucket_of(table, key);
    bool is_smaller = left < (int)(atomic_load_explicit(slots, memory_order_relaxed) & MOVES_MASK);
    atomic_store_explicit(&slots[is_smaller], (key & ~(uint64_t)MOVES_MASK) | (uint64_t)left,
                          memory_order_relaxed);
}

static bool start(ExhaustiveSearch *search, SeriesWorker *worker,
                  const ExhaustiveRequest *request) {
    if (!ARRAY_RESERVE(search->frames, search->capacity, (size_t)request->moves)) {
        return series_worker_require(worker, false);
    }
    search->request = *request;
    search->depth = 0;
    search->frames[0].board = *request->start;
    search->frames[0].is_open = false;
    return true;
}

static bool is_allowed(const ExhaustiveSearch *search, Move move) {
    return first_moves_allow(search->request.first_moves, search->depth == 0, move);
}

static bool has_mating_check(const ExhaustiveSearch *search, ExhaustiveFrame *frame,
                             SeriesWorker *worker) {
    MoveCursor cursor = move_cursor_of(&frame->board, &frame->moves.checks);
    budget_spend(&worker->budget, cursor.remaining);
    while (move_cursor_next(&cursor, &frame->move)) {
        Tristate mates = worker->budget.is_spent && worker->legality.work > 0
                             ? TRI_UNKNOWN
                             : check_mates(worker, &frame->board, frame->move);
        if (mates == TRI_YES && is_allowed(search, frame->move)) {
            return true;
        }
        frame->is_undecided |= mates == TRI_UNKNOWN;
    }
    return false;
}

// Returns whether the frame's position has a mate in one.
static bool open_frame(const ExhaustiveSearch *search, ExhaustiveFrame *frame,
                       SeriesWorker *worker) {
    int left = search->request.moves - search->depth;
    frame->is_open = true;
    frame->is_undecided = false;
    frame->is_first_pass = false;
    frame->cursor.remaining = 0;
    if (left > 1 && !bound_allows_mate(&frame->board, left)) {
        return false;
    }
    series_chess_moves(&frame->board, &frame->moves);
    if (left == 2) {
        preparations_find(&frame->preparations, &frame->board);
        budget_spend(&worker->budget, NODES_PER_PREPARATION);
    }
    if (left > 1) {
        frame->cursor = move_cursor_of(&frame->board, &frame->moves.quiet);
        frame->is_first_pass = search->order_seed && search->depth < SHARED_DEPTHS && left > 3;
    }
    return (left == 1 || !search->request.is_exact) && has_mating_check(search, frame, worker);
}

static bool next_move(const ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    bool prepares_mate = search->request.moves - search->depth == 2;
    while (move_cursor_next(&frame->cursor, &frame->move)) {
        if (prepares_mate && !preparations_have(&frame->preparations, &frame->board, frame->move)) {
            continue;
        }
        uint64_t coin = search->order_seed + (uint64_t)(frame->move.from << 8 | frame->move.to);
        if (is_allowed(search, frame->move) && !(frame->is_first_pass && random_mix(coin) & 1)) {
            return true;
        }
    }
    if (!frame->is_first_pass) {
        return false;
    }
    frame->is_first_pass = false;
    frame->cursor = move_cursor_of(&frame->board, &frame->moves.quiet);
    return next_move(search, frame);
}

// Returns false once every move has been searched.
static bool descend(ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    int left = search->request.moves - search->depth - 1;
    while (next_move(search, frame)) {
        ExhaustiveFrame *child = frame + 1;
        child->board = frame->board;
        series_play(&child->board, frame->move, false);
        // A position with one move left is searched about as quickly as it is looked up.
        child->key = left > 1 ? key_of(search, &child->board, left) : 0;
        if (left == 1 || !table_has_proof(search->table, child->key, left)) {
            child->is_open = false;
            search->depth++;
            return true;
        }
    }
    return false;
}

static void ascend(ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    int left = search->request.moves - search->depth;
    if (frame->is_undecided) {
        frame[-1].is_undecided = true;
    } else if (left > 1) {
        table_store(search->table, frame->key, left);
    }
    search->depth--;
}

static ExhaustiveResult resume(ExhaustiveSearch *search, SeriesWorker *worker, uint64_t nodes,
                               MoveLine *mate) {
    Budget *budget = &worker->budget;
    uint64_t first_node = budget->nodes;
    while (budget->nodes - first_node < nodes && budget_spend(budget, 1)) {
        ExhaustiveFrame *frame = &search->frames[search->depth];
        if (!frame->is_open && open_frame(search, frame, worker)) {
            mate->length = search->depth + 1;
            for (int i = 0; i < mate->length; i++) {
                mate->moves[i] = search->frames[i].move;
            }
            return EXHAUSTIVE_MATE;
        }
        if (descend(search, frame)) {
            continue;
        }
        if (search->depth == 0) {
            return frame->is_undecided ? EXHAUSTIVE_UNDECIDED : EXHAUSTIVE_NONE;
        }
        ascend(search, frame);
    }
    return EXHAUSTIVE_PAUSED;
}

ExhaustiveResult SIMD_NAME(exhaustive_run)(ExhaustiveSearch *search, SeriesWorker *worker,
                                           const ExhaustiveRequest *request, uint64_t nodes,
                                           MoveLine *mate) {
    if (!search->is_paused && !start(search, worker, request)) {
        return EXHAUSTIVE_PAUSED;
    }
    ExhaustiveResult result = resume(search, worker, nodes, mate);
    search->is_paused = result == EXHAUSTIVE_PAUSED;
    return result;
}
