// One thread of the length search, and the transposition table that all share.
#pragma once

#include "losing/nnue/evaluate.h"

#include "losing/solver/length_search.h"

// What is proved of a position: the attacker needs at least `least` plies and at most `most`.
typedef struct LengthEntry {
    LosingMove move; // the attacker's that wins in `most`, or the defender's best
    int16_t least;
    int16_t most;
    uint8_t effort;      // the logarithm of the nodes that it took; 0 in an empty slot
    bool has_had_trials; // to choose the defender's move
} LengthEntry;

// The key is mixed with the entry, so that a slot torn between two threads matches nothing.
typedef struct LengthSlot {
    _Atomic uint64_t check;
    _Atomic uint64_t entry;
} LengthSlot;

enum { LENGTH_BUCKET_SLOTS = 4, BUSY_SLOTS = 1 << 12 };

typedef struct LengthWorker {
    _Alignas(CACHE_LINE) LengthSearch *search;
    uint64_t nodes;
    uint64_t node_limit;
    uint64_t next_check; // the count of nodes at which to look at the limits again
    bool is_cut_short;   // the search is unwinding, and its results mean nothing
    bool has_failed;
    Error error;
    LosingMove killers[MAX_LENGTH_PLIES + 2]; // by the plies that are left
    Evaluator evaluator;
} LengthWorker;

struct LengthSearch {
    LengthSetup setup;
    int table_men;
    LengthSlot *slots;
    size_t bucket_count;
    LengthWorker *workers;
    LengthBounds bounds;
    const Stop *stop;
    bool is_parallel;
    atomic_bool is_settled;            // by one thread, so that the others stop
    _Atomic uint64_t busy[BUSY_SLOTS]; // the marks of the moves that threads are in
};

// What a thread leaves in `busy` while it searches a move. A position that is not stored, such as
// one with a single move, has the key 0.
static inline uint64_t length_busy_mark(uint64_t key, LosingMove move, int plies) {
    return (key + move) * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)plies;
}

static inline void length_worker_start(LengthWorker *worker, uint64_t node_limit) {
    worker->nodes = worker->next_check = 0;
    worker->node_limit = node_limit;
    worker->is_cut_short = worker->has_failed = false;
}

// Can the attacker win within so many plies? Their number is even if it is to move, and else odd.
typedef struct LengthQuery {
    LosingBoard board;
    int clock;
    int plies;
    bool is_root;
} LengthQuery;

ALWAYS_INLINE void length_query_play(const LengthQuery *before, LosingMove move,
                                     LengthQuery *after) {
    after->clock = clock_after(&before->board, move, before->clock);
    after->plies = before->plies - 1;
    after->is_root = false;
    losing_board_play(&before->board, move, &after->board);
}

// Up to the query's plies, the attacker wins within `plies`. Above them, it cannot win in fewer.
typedef struct LengthAnswer {
    int plies;
    LosingMove move; // that wins for the attacker; 0 where a proof of the win ends
} LengthAnswer;

// The side that is not to move must have men. In a win by the defender's turn, any move but 0 only
// says that the proof goes on.
SIMD_DECLARE(LengthAnswer, length_answer, LengthWorker *worker, const LengthQuery *query);
