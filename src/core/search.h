// The interface of every engine: a SearchRequest goes in, and a SearchReport comes out. A "round"
// is one iteration of iterative deepening.
#pragma once

#include "base/stop.h"
#include "core/history.h"

// Scores are centipawns for the side to move. A forced end lies within MATE_RANGE of MATE_SCORE.
enum { MATE_SCORE = 30000, MATE_RANGE = 1000, INFINITE_SCORE = 32000 };

static inline bool score_is_forced(int score) {
    return abs(score) > MATE_SCORE - MATE_RANGE;
}

// A tablebase win, whose distance to the end is not known, scores a little less than this.
enum { SURE_SCORE = 20000 };

// A mate score or a tablebase score.
static inline bool score_is_decisive(int score) {
    return abs(score) > SURE_SCORE - 2 * MATE_RANGE;
}

static inline bool score_is_loss(int score) {
    return score < 0 && score_is_decisive(score);
}

// The winner's turns until a forced end.
static inline int score_turns_to_end(int score) {
    return (MATE_SCORE - abs(score) + 1) / 2;
}

// A series that allows mate scores this, plus the mate's length. That is below any evaluation, yet
// no forced loss: another series might have avoided the mate.
enum { ALLOWS_MATE_SCORE = -(MATE_SCORE - 3 * MATE_RANGE) };

// The score of a game that is over.
static inline int score_of_result(Result result, Color side) {
    return MATE_SCORE * ((result == win_for(side)) - (result == win_for(opponent_of(side))));
}

typedef struct SearchLine {
    int score;
    int mate;        // turns to a forced win, or minus those to a forced loss; 0 if none is seen
    bool is_draw;    // by the tables or a proof
    int turn_length; // how many of the moves make up this turn
    int length;
    Move moves[MAX_SERIES];
} SearchLine;

typedef struct SearchReport {
    int depth; // the last round that was finished: plies, or doublings of a series search's work
    uint64_t nodes;
    int line_count; // 0 when there is no move; the first line then holds just the result's score
    SearchLine lines[MAX_LINES];
    Error warning; // about a table that could not be read, or empty
} SearchReport;

typedef void SearchProgress(void *context, const SearchReport *report);

// A limit of 0 is no limit.
typedef struct SearchRequest {
    const History *history;
    const MoveList *first_moves; // the legal moves to choose from
    const void *knowledge;       // the engine's own inputs, of a type that its header defines
    int lines;
    int threads; // 0 means 1
    int depth;
    int mate; // end on finding a win within this many turns
    uint64_t nodes;
    int noise;        // the largest random error added to an evaluation, to weaken play
    int mate_horizon; // the longest mate that is noticed, in moves of a series; also to weaken play
    int variety;      // the most by which the seed favours a first move, so that games differ
    // Turns the estimates of a Losing search into the scores that it reports, unless NULL.
    int (*calibrate)(const Position *root, int estimate);
    uint64_t seed;
    const Stop *stop;
    SearchProgress *progress; // called after each round, unless NULL
    void *context;
} SearchRequest;

// The engine for a family of variants. `search` gets at least one first move, and reports at
// least one whole turn however early it is stopped.
typedef struct Searcher {
    void *(*create)(int hash_mb, Error *error);
    void (*destroy)(void *state);
    void (*forget)(void *state); // at once, however large the hash; NULL if nothing is remembered
    bool (*search)(void *state, const SearchRequest *request, SearchReport *report, Error *error);
} Searcher;

// Counts a search's nodes against its limits.
typedef struct Budget {
    const Stop *stop;
    const atomic_bool *is_settled; // by another thread; may be NULL
    uint64_t max_nodes;
    uint64_t nodes;
    uint64_t next_check; // the node count at which to check the clock again
    bool is_spent;
} Budget;

// One thread's part of `nodes`, where 0 is no limit.
static inline Budget budget_share(const Stop *stop, uint64_t nodes, int threads,
                                  const atomic_bool *is_settled) {
    return (Budget){stop, is_settled, nodes ? nodes / (uint64_t)threads : UINT64_MAX};
}

// Returns false once the search must end.
static inline bool budget_spend(Budget *budget, int nodes) {
    enum { NODES_BETWEEN_CHECKS = 256 };
    if (budget->is_spent) {
        return false;
    }
    budget->nodes += (uint64_t)nodes;
    if (budget->nodes >= budget->next_check) {
        budget->next_check = budget->nodes + NODES_BETWEEN_CHECKS;
        budget->is_spent = stop_is_due(budget->stop) || (budget->is_settled && *budget->is_settled);
    }
    budget->is_spent |= budget->nodes >= budget->max_nodes;
    return !budget->is_spent;
}

// Records a round, finished or broken off, and returns whether to begin another.
static inline bool search_end_round(const SearchRequest *request, const Budget *budget, int depth,
                                    SearchReport *report) {
    report->nodes = budget->nodes;
    if (budget->is_spent) {
        return false;
    }
    report->depth = depth;
    if (request->progress) {
        request->progress(request->context, report);
    }
    int mate = report->lines[0].mate;
    return depth != request->depth && !(mate > 0 && mate <= request->mate) &&
           stop_allows_new_round(request->stop);
}
