// One thread of depth-first proof-number search (df-pn), which dfpn.simd.c explains. A win that it
// reports is certain. A disproof only means that it sees no way: it may rest on a repetition in one
// line, or on a rule of thumb.
#pragma once

#include "losing/nnue/evaluate.h"
#include "losing/solver/graph.h"
#include "losing/solver/killers.h"

enum { ANY_PLIES = 1 << 20, MAX_DFPN_DEPTH = 600 };

// Can the attacker force a win from here?
typedef struct DfpnQuery {
    LosingBoard board;
    int clock;
    Color attacker;
    int plies;      // within which to win, or ANY_PLIES
    int spared_men; // that the attacker may still have then, as the tablebase takes over
} DfpnQuery;

typedef struct DfpnResult {
    ProofNumbers numbers; // for the side to move
    Win win;              // once the attacker has won
    LosingMove move;      // the most proving; 0 if the position needed no search
} DfpnResult;

// What all threads of a search share.
typedef struct DfpnShared {
    Oracle oracle;
    RepeatedBoards repeats; // of the game that led to the root
    WinTable wins;
    Graph graph;
    // Unless NULL, told of each win that is proved, on the thread that proves it.
    void (*on_win)(void *context, const DfpnQuery *query, uint64_t key, Win win);
    void *context;
    // Unless NULL: by ending_number, the nodes searched from where a line entered that ending.
    _Atomic uint64_t *ending_nodes;
} DfpnShared;

typedef struct DfpnWorker {
    _Alignas(CACHE_LINE) DfpnShared *shared;
    Arena arena;
    uint64_t nodes;
    uint64_t node_limit;
    bool is_parallel; // other workers may be in the graph
    bool has_failed;
    Error error;
    Evaluator evaluator;
    Activations activations;
    Killers killers[2]; // the defender's, and the attacker's
} DfpnWorker;

static inline bool attacker_moves(const DfpnQuery *query) {
    return query->board.side == query->attacker;
}

// The clock is part of a node's key, so the graph has no cycle for proof numbers to grow along.
static inline uint64_t query_key(const DfpnQuery *query, uint64_t board_key) {
    uint64_t terms = (uint64_t)query->plies << 8 | query->clock << 1 | query->attacker;
    return (board_key + terms * UINT64_C(0x9e3779b97f4a7c15)) | UINT64_C(1) << 26;
}

static inline uint64_t query_full_key(const DfpnQuery *query) {
    return query_key(query, losing_key(&query->board));
}

ALWAYS_INLINE void query_play(const DfpnQuery *before, LosingMove move, DfpnQuery *after) {
    after->clock = clock_after(&before->board, move, before->clock);
    after->attacker = before->attacker;
    after->spared_men = before->spared_men;
    after->plies = before->plies - (before->plies != ANY_PLIES);
    losing_board_play(&before->board, move, &after->board);
}

// The attacker's proof number as phi, and its disproof number as delta.
static inline ProofNumbers attacker_numbers(const DfpnResult *result, const DfpnQuery *query) {
    return attacker_moves(query) ? result->numbers : numbers_swapped(result->numbers);
}

// Whether these numbers, which are the mover's, say that the attacker has won.
static inline bool has_attacker_won(const DfpnQuery *query, ProofNumbers numbers) {
    return (attacker_moves(query) ? numbers.phi : numbers.delta) == 0;
}

static inline DfpnResult dfpn_proved(const DfpnQuery *query, Win win) {
    return (DfpnResult){attacker_moves(query) ? SUCCESS : FAILURE, win,
                        attacker_moves(query) ? win.move : 0};
}

// Searches until the query is settled, `node_limit` is reached, the graph is full, or a table
// cannot be read, which sets `has_failed`.
SIMD_DECLARE(DfpnResult, dfpn_search, DfpnWorker *worker, const DfpnQuery *query);

// The rest are single steps of that search, for walking the graph without expanding it.

// A run of positions that each have one legal move, a capture or a pawn move. They get no nodes.
typedef struct ForcedLine {
    DfpnQuery end;
    int plies;
    int move_count; // at the end
    LosingMove first_move;
} ForcedLine;

// A position on the path from the root.
typedef struct DfpnFrame {
    DfpnQuery query;
    uint64_t key; // of the board
    const struct DfpnFrame *parent;
    int depth;
} DfpnFrame;

// Plays the forced line from `line->end`. Returns whether the search would go on after it.
SIMD_DECLARE(bool, dfpn_play_forced_line, ForcedLine *line);

// The same, and makes a frame where it ends. Returns whether that position is open also to the win
// table and the oracle; if not, `result` is its result.
SIMD_DECLARE(bool, dfpn_enter, DfpnWorker *worker, ForcedLine *line, const DfpnFrame *parent,
             DfpnFrame *frame, DfpnResult *result);

// The proof numbers that a node's edges add up to.
SIMD_DECLARE(ProofNumbers, dfpn_node_numbers, const DfpnQuery *query, const Node *node);

// The node's result. It is credited with `work` more nodes or, if won, recorded as a win.
SIMD_DECLARE(DfpnResult, dfpn_leave, DfpnWorker *worker, const DfpnFrame *frame, Node *node,
             uint64_t work);

// From the result at the end of a forced line to that at its start.
ALWAYS_INLINE DfpnResult forced_line_back_up(const ForcedLine *line, DfpnResult end) {
    if (line->plies == 0) {
        return end;
    }
    Win win = {line->first_move, LAST_CLOCK - 1,
               min_int(end.win.plies + line->plies, MAX_WIN_PLIES)};
    return (DfpnResult){line->plies % 2 ? numbers_swapped(end.numbers) : end.numbers, win,
                        line->first_move};
}

// Adds a won move to the node's win. It must come before the move's edge says that it is won.
static inline void dfpn_note_win(const DfpnQuery *query, Node *node, LosingMove move, Win after) {
    Win win = win_before(&query->board, move, after);
    Win old = atomic_load_explicit(&node->win, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(
        &node->win, &old, attacker_moves(query) ? win : win_against_both(old, win))) {
    }
}
