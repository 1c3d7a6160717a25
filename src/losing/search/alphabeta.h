// One thread of the alpha-beta search: its state, the line that it is on, and the draws that depend
// on that line. alphabeta.simd.c has the search itself.
#pragma once

#include "losing/nnue/evaluate.h"
#include "losing/oracle/oracle.h"
#include "losing/search/parameters.h"
#include "losing/search/transposition.h"
#include "rules/losing/endings.h"

// Depth is fractional, in quarters of a ply, so that forcing moves can cost less than one.
enum { ONE_PLY = 4, MAX_PLY = 160, PIECE_SQUARES = ROLES * 64, EVAL_CACHE_SLOTS = 1 << 15 };

typedef struct PrincipalVariation {
    int length;
    LosingMove moves[MAX_PLY];
} PrincipalVariation;

// By a move's piece and target square.
typedef int16_t PieceToHistory[PIECE_SQUARES];

// The first index of each is the side to move.
typedef struct MoveHistories {
    int16_t butterfly[2][2][64 * 64]; // by whether the move captures, and its squares
    PieceToHistory countermove[2]
                              [PIECE_SQUARES];  // continuation history, by the opponent's last move
    PieceToHistory follow_up[2][PIECE_SQUARES]; // the same, by one's own last move
} MoveHistories;

// A few bits of key suffice, as a rare wrong evaluation does no harm.
typedef struct EvalCacheEntry {
    uint16_t check;
    Evaluation evaluation;
} EvalCacheEntry;

// Boards are copied on each move (copy-make), so nothing is ever unmade.
typedef struct SearchStack {
    LosingBoard board;
    int clock;
    int last_piece_to; // of the move that led here
    LosingMove killer;
    PrincipalVariation pv;
} SearchStack;

// What is certain of a score, from the oracle, df-pn or earlier iterations.
typedef struct ScoreBounds {
    int floor;
    int ceiling;
    bool is_draw; // the score then only says how hard the move makes the opponent's task
} ScoreBounds;

typedef struct RootMove {
    LosingMove move;
    int score;
    int bonus;      // that varies the opening; it is part of any score that is not decisive
    int policy_gap; // as in MovePicker
    int score_gap;  // how far below the best the last iteration showed it to be, at least
    ScoreBounds bounds;
    PrincipalVariation pv; // after the move
} RootMove;

typedef struct SearchThread {
    Evaluator evaluator;
    TranspositionTable *tt;
    Oracle oracle;
    Error fault;      // of a table that could not be read, or empty
    uint64_t repeats; // the sum of the keys of the positions that the game has had twice
    Budget budget;
    int noise;
    uint64_t seed;
    MoveHistories histories;
    EvalCacheEntry eval_cache[EVAL_CACHE_SLOTS];
    SearchStack stack[MAX_PLY + 1]; // by ply
    // The game's last positions, then the root at FIFTY_MOVE_PLIES, then the line from it.
    uint64_t keys[FIFTY_MOVE_PLIES + MAX_PLY + 1];
    int root_move_count;
    RootMove root_moves[MAX_LOSING_MOVES]; // best first
} SearchThread;

// One iteration of iterative deepening, which reorders the root moves. Only the best `lines` get
// exact scores (MultiPV). When the budget runs out, what was finished is kept.
SIMD_DECLARE(void, alphabeta_iterate, SearchThread *thread, int lines, int root_depth);

// A negative ply is in the game before the root.
static inline uint64_t key_at(const SearchThread *thread, int ply) {
    return thread->keys[FIFTY_MOVE_PLIES + ply];
}

// Fills the stack at `ply` + 1.
ALWAYS_INLINE void make_move(SearchThread *thread, int ply, LosingMove move) {
    const SearchStack *node = &thread->stack[ply];
    SearchStack *next = &thread->stack[ply + 1];
    losing_board_play(&node->board, move, &next->board);
    next->clock = losing_move_zeroes(&node->board, move) ? 0 : node->clock + 1;
    thread->keys[FIFTY_MOVE_PLIES + ply + 1] = losing_key(&next->board);
}

// One repetition inside the search is enough, as it could be repeated again.
static inline bool is_repetition(const SearchThread *thread, int ply) {
    int repeats = 0;
    for (int back = 4; back <= thread->stack[ply].clock; back += 2) {
        if (key_at(thread, ply - back) == key_at(thread, ply) && (back < ply || ++repeats == 2)) {
            return true;
        }
    }
    return false;
}

static inline int score_with_bonus(int score, int bonus) {
    return score_is_decisive(score) ? score : score + bonus;
}

// For a node below the root that has a move.
ALWAYS_INLINE bool is_draw(const SearchThread *thread, int ply) {
    const SearchStack *node = &thread->stack[ply];
    const Planes *men = &node->board.men;
    return node->clock >= FIFTY_MOVE_PLIES || is_repetition(thread, ply) ||
           (!(men->knights | men->straight | men->kings) && losing_is_dead(&node->board));
}

// Whether the end that a decisive score promises comes before the fifty-move rule could spoil it.
ALWAYS_INLINE bool ends_in_time(const SearchThread *thread, int ply, int score) {
    int plies_to_end = (score_is_forced(score) ? MATE_SCORE : SURE_SCORE) - abs(score) - ply;
    return thread->stack[ply].clock + plies_to_end < FIFTY_MOVE_PLIES;
}

// Whether an entry has a mate score that holds at this clock, with the bound that proves it.
ALWAYS_INLINE bool can_trust_mate(const SearchThread *thread, int ply, const TtEntry *entry) {
    return score_is_forced(entry->score) &&
           entry->flags & (entry->score > 0 ? BOUND_LOWER : BOUND_UPPER) &&
           ends_in_time(thread, ply, entry->score);
}

// After a table that cannot be read, the search goes on without the tablebase.
static inline OracleAnswer ask_oracle(SearchThread *thread, const LosingBoard *board, int clock) {
    OracleAnswer answer;
    while (!oracle_probe(&thread->oracle, board, clock, &answer, &thread->fault)) {
        thread->oracle.table_men = 0;
    }
    return answer;
}
