// The searches inside the mate finder. The series player runs them too, on its own threads.
#pragma once

#include "base/pages.h"
#include "base/threads.h"
#include "rules/series/legality.h"
#include "series/beam/beam.h"
#include "series/mate/finder.h"

enum {
    // The mate beam's depth. In a longer series its mate is padded with waiting moves if need be.
    MAX_BEAM_MOVES = 64,
    // A chain of cross-checks that needs more work is left undecided, so that a search stays on
    // time.
    MAX_BEAM_LEGALITY_WORK = 2000,
    MAX_EXHAUSTIVE_LEGALITY_WORK = 20000,
};

static inline int series_threads(int wanted) {
    enum { MAX_SERIES_THREADS = 64 }; // more would leave each too little memory
    return threads_that_fit(min_int(wanted, MAX_SERIES_THREADS));
}

// One thread's state, shared by the searches that it runs one after another.
typedef struct SeriesWorker {
    Beam beam;
    LegalitySearch legality;
    Random random;
    Budget budget;
    bool lacks_memory; // the budget is then spent too
} SeriesWorker;

// The memory of all workers together is bounded, however many threads there are.
static inline SeriesWorker series_worker_of(int threads) {
    enum { NODES_OF_ALL_BEAMS = 96 << 10, WHOLE_CACHES = 4 };
    LegalitySearch legality = legality_of(MAX_BEAM_LEGALITY_WORK);
    legality.cache_size =
        legality.cache_size * WHOLE_CACHES / (size_t)max_int(threads, WHOLE_CACHES);
    return (SeriesWorker){.beam = {.max_nodes = NODES_OF_ALL_BEAMS / max_int(threads, 2)},
                          .legality = legality};
}

static inline void series_worker_free(SeriesWorker *worker) {
    beam_free(&worker->beam);
    legality_free(&worker->legality);
}

// Ends the worker's searches unless an allocation succeeded. Returns whether they may go on.
static inline bool series_worker_require(SeriesWorker *worker, bool is_allocated) {
    worker->lacks_memory |= !is_allocated;
    worker->budget.is_spent |= worker->lacks_memory;
    return !worker->budget.is_spent;
}

// Moves the node limit, so that a part of the work can have a part of the budget.
static inline void series_worker_limit(SeriesWorker *worker, uint64_t max_nodes) {
    worker->budget.max_nodes = max_nodes;
    worker->budget.is_spent = worker->lacks_memory;
    worker->budget.next_check = 0;
    budget_spend(&worker->budget, 0);
}

// Exact tests of given moves (line.c)

// Whether a check would be mate, wherever in the series it comes. The work is charged to the
// budget.
ALWAYS_INLINE Tristate check_mates(SeriesWorker *worker, const SeriesBoard *board, Move check) {
    SeriesBoard checked = *board;
    series_play(&checked, check, true);
    ChessMoves escapes;
    series_chess_moves(&checked, &escapes);
    if (escapes.quiet.count > 0) {
        return TRI_NO;
    }
    Tristate can_escape = legality_has_move(&worker->legality, &checked, &escapes);
    budget_spend(&worker->budget, worker->legality.work);
    return can_escape == TRI_UNKNOWN ? TRI_UNKNOWN : can_escape == TRI_YES ? TRI_NO : TRI_YES;
}

// Only a search's first move is held to `first_moves`, where NULL allows all.
static inline bool first_moves_allow(const MoveList *first_moves, bool is_first, Move move) {
    return !is_first || !first_moves || move_list_has(first_moves, move);
}

// In Italian chess a mate may come only with the last move of the series.
static inline bool must_mate_last(const SeriesBoard *board) {
    return board->rules->early_check == EARLY_CHECK_ILLEGAL;
}

// Whether a move is legal in chess, and is a check or not as asked.
bool move_is_available(const SeriesBoard *board, Move move, bool as_check);

// Whether the moves are legal and end in mate, leaving must_mate_last aside.
bool line_mates(SeriesWorker *worker, const SeriesBoard *start, const Move *moves, int count);

// Where mate must come with the last move, pads a mating line with waiting moves, none of them
// before index `earliest`. Returns false if it finds none that keep the mate.
bool line_pad(SeriesWorker *worker, const SeriesBoard *start, MoveLine *line, int earliest);

// The mate beam (mate_beam.simd.c): fast at any depth, but it proves nothing when it fails

typedef struct MateBeamRequest {
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    int width;
    int max_moves; // of the mate, not counting waiting moves; 0 for any
    // For training: a guide to use instead of the built-in one. The beam then also keeps the rest
    // of the layer in which it finds a mate.
    const struct MateGuide *pupil;
} MateBeamRequest;

// Returns whether it has written a legal series that mates.
SIMD_DECLARE(bool, mate_beam_run, SeriesWorker *worker, const MateBeamRequest *request,
             MoveLine *mate);

// The exhaustive search (exhaustive.simd.c): exponential, and the only source of proofs

// A transposition table of positions that are proved to have no mate. Threads share it without
// locks. It serves one variant.
typedef struct NoMateTable {
    _Atomic(uint64_t) *entries;
    size_t count; // even
} NoMateTable;

// 0 MB gives a very small table. The caller frees `entries`.
static inline bool no_mate_table_create(NoMateTable *table, int hash_mb, Error *error) {
    enum { SMALL_TABLE = 256 << 10 };
    size_t bytes = hash_mb > 0 ? (size_t)hash_mb << 20 : SMALL_TABLE;
    table->count = bytes / (2 * sizeof *table->entries) * 2;
    table->entries = calloc(table->count, sizeof *table->entries);
    pages_prefer_huge(table->entries, bytes);
    return table->entries || FAIL(error, "cannot allocate %zu MB of hash", bytes >> 20);
}

typedef struct ExhaustiveRequest {
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    int moves;                   // at least 1
    bool is_exact;               // whether the mate must take all of them
} ExhaustiveRequest;

typedef struct ExhaustiveFrame ExhaustiveFrame;

// A zeroed one with `table` set may be run. The caller frees `frames`.
typedef struct ExhaustiveSearch {
    const NoMateTable *table;
    uint64_t order_seed; // unless 0, varies the move order, so that threads share the work
    ExhaustiveRequest request;
    size_t buckets; // of the table, that it uses so far
    size_t stores;
    bool is_paused;
    ExhaustiveFrame *frames; // the search stack
    size_t capacity;
    int depth;
} ExhaustiveSearch;

typedef enum ExhaustiveResult {
    EXHAUSTIVE_PAUSED,
    EXHAUSTIVE_MATE,
    EXHAUSTIVE_NONE,
    EXHAUSTIVE_UNDECIDED, // no mate was found, but a chain of cross-checks was too long to judge
} ExhaustiveResult;

// Searches for about `nodes`, or until the budget is spent. A search that `is_paused` resumes its
// own request; any other starts on the one given.
SIMD_DECLARE(ExhaustiveResult, exhaustive_run, ExhaustiveSearch *search, SeriesWorker *worker,
             const ExhaustiveRequest *request, uint64_t nodes, MoveLine *mate);

// The enemies, but for the king, that could capture on `target`, or else move there. Pins, double
// steps and en passant are ignored.
ALWAYS_INLINE Bitboard256 series_defenders(const SeriesBoard *board, Square target,
                                           bool is_capture) {
    Bitboard256 defenders = series_attackers(board, target, series_occupied(board));
    if (!is_capture) {
        Bitboard256 behind = pawns256_advance(tables256.square[target], board->side);
        defenders = bb256_or(bb256_without(defenders, board->men.pawns),
                             bb256_and(behind, board->men.pawns));
    }
    return bb256_without(bb256_and(defenders, series_enemies(board)),
                         tables256.square[series_enemy_king(board)]);
}

// A set of moves without promotions. Setting `origins` to none empties it.
typedef struct MovesByOrigin {
    Bitboard256 origins;
    Bitboard256 targets[SQUARE_COUNT]; // only those of the origins mean anything
} MovesByOrigin;

ALWAYS_INLINE Bitboard256 moves_by_origin_get(const MovesByOrigin *moves, Square from) {
    return bb256_meet(moves->origins, tables256.square[from]) ? moves->targets[from] : BB256_NONE;
}

ALWAYS_INLINE void moves_by_origin_add(MovesByOrigin *moves, Move move) {
    moves->targets[move.from] =
        bb256_or(moves_by_origin_get(moves, move.from), tables256.square[move.to]);
    moves->origins = bb256_or(moves->origins, tables256.square[move.from]);
}

// The moves to the targets of their role, and all moves from the origins.
typedef struct Preparations {
    RoleSquares targets;
    Bitboard256 origins;
    Bitboard256 landings;  // includes the targets of all those that are legal
    bool may_mate_at_once; // false only if there is no mate in one
} Preparations;

// Includes every quiet move after which there is a mate in one, but perhaps not those `skipped`.
#define preparations_find SIMD_NAME(preparations_find)
void preparations_find(Preparations *all, const SeriesBoard *board, const MovesByOrigin *skipped);

// Whether a check has an escape that gives no check. It is quick, but misses the rare ones.
#define check_is_escaped SIMD_NAME(check_is_escaped)
bool check_is_escaped(const SeriesBoard *board, Move check);

static inline bool preparations_have(const Preparations *all, const SeriesBoard *board, Move move) {
    return bb256_has(&all->landings, move.to) &&
           (bb256_has(&all->origins, move.from) ||
            bb256_has(&all->targets.squares[series_role_at(board, move.from)], move.to));
}

// The admissible lower bound: false only if no mate exists within so many moves.
#define bound_allows_mate SIMD_NAME(bound_allows_mate)
bool bound_allows_mate(const SeriesBoard *board, int moves);

// One thread's whole search for a mate (finder.c): ever wider beams, and ever deeper proofs

typedef struct MateSearch {
    MateBeamRequest beam; // its `max_moves` may be lowered between steps, to ask for a shorter mate
    ExhaustiveSearch exhaustive;
    int exhaustive_share;  // scales the nodes that it gets after each beam; 0 for none
    int none_within;       // it is proved that no mate has this many moves, or fewer
    bool must_fill_series; // a shorter mate exists, but could not be padded to the last move
    bool cannot_prove;
} MateSearch;

// Keeps the table, the seed and the memory of `exhaustive`.
void mate_search_start(MateSearch *search, const MateBeamRequest *request, int exhaustive_share);

// Runs one beam, and then the exhaustive search for its share. MATE_NONE holds within `max_moves`.
MateVerdict mate_search_step(MateSearch *search, SeriesWorker *worker, MoveLine *mate);
