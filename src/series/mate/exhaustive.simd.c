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

// The relaxed game of the lower bound. All pieces move at once, and each stays on every square that
// it has been on. Whatever could have moved or been captured is no longer an obstacle. So after n
// moves it attacks every square that any real series of n moves could.
typedef struct RelaxedBoard {
    Bitboard256 pawns;
    Bitboard256 knights;
    Bitboard256 sliders[2]; // straight, then diagonal
    Bitboard256 queens;     // these change between the two
    Bitboard256 king;
    Bitboard256 obstacles;
} RelaxedBoard;

ALWAYS_INLINE Bitboard256 slide(Bitboard256 sliders, Bitboard256 obstacles, bool diagonally) {
    Bitboard256 attacked = BB256_NONE;
#pragma GCC unroll 4
    for (int direction = diagonally; direction < DIRECTION_COUNT; direction += 2) {
        attacked =
            bb256_or(attacked, bb256_slide(sliders, bb256_not(obstacles), LINE_STEPS[direction]));
    }
    return attacked;
}

ALWAYS_INLINE Bitboard256 widen(Bitboard256 *squares, Bitboard256 more, Bitboard256 inside) {
    *squares = bb256_or(*squares, bb256_and(more, inside));
    return *squares;
}

ALWAYS_INLINE Bitboard256 advance_pawns(RelaxedBoard *relaxed, const SeriesBoard *board) {
    Color side = board->side;
    Bitboard256 ahead = pawns256_advance(relaxed->pawns, side);
    Bitboard256 pushes = bb256_without(ahead, relaxed->obstacles);
    Bitboard256 double_steps =
        pawns256_advance(bb256_and(pushes, rank256(side == WHITE ? 2 : 5)), side);
    Bitboard256 captures = bb256_and(bb256_beside(ahead, 1), board->men.colors[opponent_of(side)]);
    return widen(
        &relaxed->pawns,
        bb256_or(bb256_or(pushes, bb256_without(double_steps, relaxed->obstacles)), captures),
        series_inside(board));
}

ALWAYS_INLINE bool has_grown(const RelaxedBoard *now, const RelaxedBoard *before) {
    Bitboard256 added = bb256_without(before->obstacles, now->obstacles);
    added = bb256_or(added, bb256_without(now->pawns, before->pawns));
    added = bb256_or(added, bb256_without(now->knights, before->knights));
    added = bb256_or(added, bb256_without(now->sliders[0], before->sliders[0]));
    added = bb256_or(added, bb256_without(now->sliders[1], before->sliders[1]));
    added = bb256_or(added, bb256_without(now->queens, before->queens));
    return bb256_any(bb256_or(added, bb256_without(now->king, before->king)));
}

// Returns whether anything has changed.
ALWAYS_INLINE bool advance_all(RelaxedBoard *relaxed, const SeriesBoard *board) {
    const RelaxedBoard before = *relaxed;
    Bitboard256 inside = series_inside(board);
    Bitboard256 reached = advance_pawns(relaxed, board);
    Bitboard256 promoted = bb256_and(reached, promotion_rank256(board->side));
    Bitboard256 queen_moves = bb256_or(slide(before.queens, before.obstacles, false),
                                       slide(before.queens, before.obstacles, true));
    reached = bb256_or(reached, widen(&relaxed->queens, bb256_or(queen_moves, promoted), inside));
    reached =
        bb256_or(reached, widen(&relaxed->knights,
                                bb256_or(knights256_attacks(before.knights), promoted), inside));
    reached = bb256_or(reached, widen(&relaxed->sliders[0],
                                      slide(before.sliders[0], before.obstacles, false), inside));
    reached = bb256_or(reached, widen(&relaxed->sliders[1],
                                      slide(before.sliders[1], before.obstacles, true), inside));
    reached = bb256_or(reached, widen(&relaxed->king, bb256_grow(before.king), inside));
    relaxed->obstacles = bb256_without(relaxed->obstacles, reached);
    return has_grown(relaxed, &before);
}

static RelaxedBoard relaxed_board_of(const SeriesBoard *board) {
    Color side = board->side;
    RelaxedBoard relaxed = {series_men_of(board, side, PAWN),
                            series_men_of(board, side, KNIGHT),
                            {series_men_of(board, side, ROOK), series_men_of(board, side, BISHOP)},
                            series_men_of(board, side, QUEEN),
                            series_men_of(board, side, KING),
                            series_occupied(board)};
    for (int i = 0; i < CASTLING_COUNT; i++) {
        if (board->castling & CASTLINGS[i].right && CASTLINGS[i].color == side) {
            bb256_add(&relaxed.king, CASTLINGS[i].king.to);
            bb256_add(&relaxed.sliders[0], CASTLINGS[i].rook.to);
        }
    }
    return relaxed;
}

// A flight that is not attacked is closed only if stepping there would discover a forbidden check.
ALWAYS_INLINE bool king_may_discover_check(const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Bitboard256 aligned = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        aligned = bb256_or(aligned, bb256_and(tables256.rays[board->kings[enemy]][direction],
                                              *series_sliders(board, direction)));
    }
    return board->rules->early_check != EARLY_CHECK_ENDS_SERIES &&
           bb256_meet(aligned, board->men.colors[enemy]);
}

ALWAYS_INLINE bool may_check_and_cover(const RelaxedBoard *relaxed, const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Square king = board->kings[enemy];
    Bitboard256 obstacles = bb256_without(relaxed->obstacles, tables256.square[king]);
    Bitboard256 attacked = bb256_or(pawns256_attacks(relaxed->pawns, board->side),
                                    knights256_attacks(relaxed->knights));
    attacked =
        bb256_or(attacked, slide(bb256_or(relaxed->sliders[0], relaxed->queens), obstacles, false));
    attacked =
        bb256_or(attacked, slide(bb256_or(relaxed->sliders[1], relaxed->queens), obstacles, true));
    Bitboard256 flights =
        bb256_without(series_flights(board, enemy), bb256_or(attacked, bb256_grow(relaxed->king)));
    return bb256_has(&attacked, king) && (!bb256_any(flights) || king_may_discover_check(board));
}

bool bound_allows_mate(const SeriesBoard *board, int moves) {
    if (board->played == 0 && board->en_passant) {
        return true;
    }
    RelaxedBoard relaxed = relaxed_board_of(board);
    while (moves > 0 && advance_all(&relaxed, board)) {
        moves--;
    }
    return may_check_and_cover(&relaxed, board);
}

// A table entry is a key whose lowest bits hold the moves within which there is no mate. The key's
// own lowest bits help to choose the slot instead, so that none is lost.
enum { MOVES_MASK = 1023 };

// Threads split the moves between them at so many depths from the root.
enum { SHARED_DEPTHS = 3 };

struct ExhaustiveFrame {
    SeriesBoard board;
    ChessMoves moves;
    MoveCursor cursor;
    Move move; // the one that is being searched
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
    if (left > 1) {
        frame->cursor = move_cursor_of(&frame->board, &frame->moves.quiet);
        frame->is_first_pass = search->order_seed && search->depth < SHARED_DEPTHS && left > 3;
    }
    return (left == 1 || !search->request.is_exact) && has_mating_check(search, frame, worker);
}

static bool next_move(const ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    while (move_cursor_next(&frame->cursor, &frame->move)) {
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
        child->key = key_of(search, &child->board, left);
        if (!table_has_proof(search->table, child->key, left)) {
            child->is_open = false;
            search->depth++;
            return true;
        }
    }
    return false;
}

static void ascend(ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    if (frame->is_undecided) {
        frame[-1].is_undecided = true;
    } else {
        table_store(search->table, frame->key, search->request.moves - search->depth);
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
