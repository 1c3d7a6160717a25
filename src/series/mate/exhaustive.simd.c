// The exhaustive search for a mate within so many moves: a depth-limited depth-first search, pruned
// by an admissible lower bound as in IDA*. Sleep sets skip the other orders of moves that commute,
// and a transposition table the other ways to a position. Its stack is explicit, so that it can
// pause.
//
// Invariants:
// - The bound never rules out a real mate.
// - A position enters the table only when all its moves are refuted. One with an undecided chain of
//   cross-checks below it never does.
// - A move sleeps only if the position after it is refuted already. So no entry of the table
//   depends on the path that led to it.
// - Each thread covers every move, and skips only what is proved, so any one thread's
//   EXHAUSTIVE_NONE is a whole proof.
#include "base/array.h"
#include "series/mate/searches.h"

// A table entry is a key whose lowest bits hold the moves within which there is no mate. The key's
// own lowest bits help to choose the slot instead, so that none is lost.
enum { MOVES_MASK = 1023 };

// Threads take the moves in different orders at so many depths from the root.
enum { SHARED_DEPTHS = 3 };

enum { NODES_PER_PREPARATION = 2 };

// The keys of so many moves are made at once, so that their entries are fetched side by side.
enum { KEY_BATCH = 16 };

struct ExhaustiveFrame {
    SeriesBoard board;
    uint64_t key;
    Move move;    // the one that is being searched
    bool is_open; // whether its moves have been listed
    bool is_undecided;
    int refuted;              // the first so many quiet moves are, unless it is undecided
    int keyed;                // and these have been given their keys
    uint64_t keys[KEY_BATCH]; // a ring, by the index of the move
    MoveList quiet;
};

static uint64_t key_of(const ExhaustiveSearch *search, const SeriesBoard *board, int left) {
    return series_key(board) ^
           random_mix(2 * (uint64_t)(search->request.is_exact ? left : 0) + board->side);
}

// A bucket has two slots: one is depth-preferred, and the other is always replaced.
static _Atomic(uint64_t) *bucket_of(const ExhaustiveSearch *search, uint64_t key) {
    return &search->table->entries[key % search->buckets * 2];
}

static bool table_has_proof(const ExhaustiveSearch *search, uint64_t key, int left) {
    _Atomic(uint64_t) *slots = bucket_of(search, key);
    for (int i = 0; i < 2; i++) {
        uint64_t entry = atomic_load_explicit(&slots[i], memory_order_relaxed);
        if ((entry ^ key) <= MOVES_MASK && (int)(entry & MOVES_MASK) >= left) {
            return true;
        }
    }
    return false;
}

static void table_store(const ExhaustiveSearch *search, uint64_t key, int left) {
    _Atomic(uint64_t) *slots = bucket_of(search, key);
    bool is_smaller = left < (int)(atomic_load_explicit(slots, memory_order_relaxed) & MOVES_MASK);
    atomic_store_explicit(&slots[is_smaller], (key & ~(uint64_t)MOVES_MASK) | (uint64_t)left,
                          memory_order_relaxed);
}

// A search keeps to the start of the table until it needs more, since each page costs time when it
// is first touched. Most entries are then lost, but they are few.
static void fit_table(ExhaustiveSearch *search) {
    enum { FIRST_BUCKETS = 1 << 14, BUCKETS_PER_STORE = 8, GROWTH = 4 };
    if (search->stores * BUCKETS_PER_STORE >= search->buckets) {
        size_t wanted = search->buckets ? search->buckets * GROWTH : FIRST_BUCKETS;
        search->buckets = wanted < search->table->count / 2 ? wanted : search->table->count / 2;
    }
}

static bool start(ExhaustiveSearch *search, SeriesWorker *worker,
                  const ExhaustiveRequest *request) {
    if (!ARRAY_RESERVE(search->frames, search->capacity, (size_t)request->moves)) {
        return series_worker_require(worker, false);
    }
    search->request = *request;
    fit_table(search);
    search->depth = 0;
    search->frames[0].board = *request->start;
    search->frames[0].is_open = false;
    return true;
}

static bool is_allowed(const ExhaustiveSearch *search, Move move) {
    return first_moves_allow(search->request.first_moves, search->depth == 0, move);
}

static int moves_left(const ExhaustiveSearch *search) {
    return search->request.moves - search->depth;
}

static bool has_mating_check(const ExhaustiveSearch *search, ExhaustiveFrame *frame,
                             const MoveSet *checks, SeriesWorker *worker) {
    MoveCursor cursor = move_cursor_of(&frame->board, checks);
    budget_spend(&worker->budget, cursor.remaining);
    while (move_cursor_next(&cursor, &frame->move)) {
        Tristate mates = check_is_escaped(&frame->board, frame->move) ? TRI_NO
                         : worker->budget.is_spent && worker->legality.work > 0
                             ? TRI_UNKNOWN
                             : check_mates(worker, &frame->board, frame->move);
        if (mates == TRI_YES && is_allowed(search, frame->move)) {
            return true;
        }
        frame->is_undecided |= mates == TRI_UNKNOWN;
    }
    return false;
}

// Finds the moves that are refuted in the parent, and after which its move could still be made.
// Where one of them is legal and quiet, both orders give the same position. Castling and en passant
// depend on more than the squares of their move, so nothing sleeps after them.
static void find_sleepers(const ExhaustiveFrame *parent, MovesByOrigin *sleepers) {
    const SeriesBoard *board = &parent->board;
    Move made = parent->move;
    bool castles =
        made.from == board->kings[board->side] && square_distance(made.from, made.to) > 1;
    if (parent->is_undecided || castles || (board->played == 0 && board->en_passant)) {
        return;
    }
    Bitboard256 way = bb256_or(squares256_between(made.from, made.to), tables256.square[made.to]);
    for (int i = 0; i < parent->refuted; i++) {
        Move move = parent->quiet.moves[i];
        if (move.from != made.from && !move.promotion && !bb256_has(&way, move.to)) {
            moves_by_origin_add(sleepers, move);
        }
    }
}

static void list_if_wanted(const ExhaustiveSearch *search, ExhaustiveFrame *frame, Move move,
                           const Preparations *only) {
    if ((!only || preparations_have(only, &frame->board, move)) && is_allowed(search, move)) {
        frame->quiet.moves[frame->quiet.count++] = move;
    }
}

// Lists the sleepers first, as refuted. The other moves follow piece by piece, the strongest first,
// so that those pieces soon sleep altogether and need no preparations.
static void list_moves(const ExhaustiveSearch *search, ExhaustiveFrame *frame, const MoveSet *quiet,
                       const MovesByOrigin *sleepers, const Preparations *only) {
    static const Role ORDER[] = {QUEEN, BISHOP, KNIGHT, ROOK, KING, PAWN};
    const SeriesBoard *board = &frame->board;
    MoveList *list = &frame->quiet;
    MovesByOrigin awake;
    awake.origins = BB256_NONE;
    MoveCursor cursor = move_cursor_of(board, quiet);
    for (Move move; move_cursor_next(&cursor, &move);) {
        if (bb256_meet(moves_by_origin_get(sleepers, move.from), tables256.square[move.to])) {
            list->moves[list->count++] = move;
        } else if (!move.promotion) {
            moves_by_origin_add(&awake, move);
        }
    }
    frame->refuted = frame->keyed = list->count;
    for (int i = 0; i < COUNT_OF(ORDER); i++) {
        FOR_EACH_SQUARE(from,
                        bb256_and(awake.origins, series_men_of(board, board->side, ORDER[i]))) {
            FOR_EACH_SQUARE(to, awake.targets[from]) {
                list_if_wanted(search, frame, move_of(from, to, NO_ROLE), only);
            }
        }
    }
    for (int i = 0; i < quiet->listed_count; i++) {
        if (quiet->listed[i].promotion) {
            list_if_wanted(search, frame, quiet->listed[i], only);
        }
    }
}

static void shuffle_moves(const ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    Random random = {search->order_seed + (uint64_t)search->depth};
    Move *moves = frame->quiet.moves;
    for (int i = frame->refuted; i < frame->quiet.count; i++) {
        int other = i + random_below(&random, frame->quiet.count - i);
        Move move = moves[other];
        moves[other] = moves[i];
        moves[i] = move;
    }
}

// Returns whether the frame's position has a mate in one.
static bool open_frame(const ExhaustiveSearch *search, ExhaustiveFrame *frame,
                       SeriesWorker *worker) {
    const SeriesBoard *board = &frame->board;
    int left = moves_left(search);
    frame->is_open = true;
    frame->is_undecided = false;
    frame->quiet.count = frame->refuted = frame->keyed = 0;
    // With two moves left the bound is quicker than the preparations only in a large army.
    if (left > 2 - series_army_is_large(board) && !bound_allows_mate(board, left)) {
        return false;
    }
    MovesByOrigin sleepers;
    sleepers.origins = BB256_NONE;
    if (left > 1 && search->depth > 0) {
        find_sleepers(frame - 1, &sleepers);
    }
    bool may_mate = left == 1 || !search->request.is_exact;
    Preparations preparations;
    if (left == 2) {
        preparations_find(&preparations, board, &sleepers);
        budget_spend(&worker->budget, NODES_PER_PREPARATION);
        may_mate &= preparations.may_mate_at_once;
        if (!may_mate && !bb256_any(preparations.landings)) {
            return false;
        }
    }
    ChessMoves moves;
    series_chess_moves(board, &moves);
    if (left == 2) {
        move_set_keep_targets(&moves.quiet, preparations.landings);
    }
    if (left > 1) {
        list_moves(search, frame, &moves.quiet, &sleepers, left == 2 ? &preparations : NULL);
    }
    if (search->order_seed && search->depth < SHARED_DEPTHS && left > 3) {
        shuffle_moves(search, frame);
    }
    return may_mate && has_mating_check(search, frame, &moves.checks, worker);
}

// `left` is for the positions after the moves.
static void make_keys(const ExhaustiveSearch *search, ExhaustiveFrame *frame, int left) {
    for (int end = min_int(frame->keyed + KEY_BATCH, frame->quiet.count); frame->keyed < end;) {
        SeriesBoard board = frame->board;
        series_play(&board, frame->quiet.moves[frame->keyed], false);
        uint64_t key = frame->keys[frame->keyed++ % KEY_BATCH] = key_of(search, &board, left);
        __builtin_prefetch(bucket_of(search, key));
    }
}

// Returns false once every move has been searched.
static bool descend(ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    int left = moves_left(search) - 1;
    for (; frame->refuted < frame->quiet.count; frame->refuted++) {
        ExhaustiveFrame *child = frame + 1;
        // A position with one move left is searched about as quickly as it is looked up.
        if (left > 1) {
            if (frame->keyed == frame->refuted) {
                make_keys(search, frame, left);
            }
            child->key = frame->keys[frame->refuted % KEY_BATCH];
            if (table_has_proof(search, child->key, left)) {
                continue;
            }
        }
        frame->move = frame->quiet.moves[frame->refuted];
        child->board = frame->board;
        series_play(&child->board, frame->move, false);
        child->is_open = false;
        search->depth++;
        return true;
    }
    return false;
}

static void ascend(ExhaustiveSearch *search, ExhaustiveFrame *frame) {
    int left = moves_left(search);
    if (frame->is_undecided) {
        frame[-1].is_undecided = true;
    } else if (left > 1) {
        search->stores++;
        fit_table(search);
        table_store(search, frame->key, left);
    }
    frame[-1].refuted++;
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
