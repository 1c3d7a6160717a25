// The parts of the series player. search.c says how they work together.
#pragma once

#include "series/eval/eval.h"
#include "series/mate/killers.h"
#include "series/solve/ends.h"
#include "series/solve/waiver.h"

// Killer mates (killers.c)

enum { KILLER_SERIES = 6 }; // more than one search meets

// The killers of several series in a row. They outlast a search, since the next one meets the same
// series, and a mate often still works two series later. A zeroed table is empty.
typedef struct KillerTable {
    KillerMates lists[KILLER_SERIES];
    int series[KILLER_SERIES]; // that each list is for
} KillerTable;

// Readies the table for a search that begins in a series.
void killers_start(KillerTable *table, int series);

// The mates for the side to move.
static inline KillerMates *killers_for(KillerTable *table, const SeriesBoard *board) {
    return &table->lists[board->series % KILLER_SERIES];
}

static inline KillerMates *killers_against(KillerTable *table, const SeriesBoard *board) {
    return &table->lists[(board->series + 1) % KILLER_SERIES];
}

// Makes the defender's table favour capturing the pieces of those mates, and standing in their way.
void killers_adjust_psqt(const KillerMates *killers, const SeriesBoard *board, int bonus,
                         PieceSquareTable *psqt);

// The series generator (generator.simd.c)

typedef struct ScoredSeries {
    SeriesBoard end;             // with the same side to move, if the series ran into stalemate
    int score;                   // the static evaluation, for the side that played it
    SeriesEvaluation evaluation; // what that is made of
    bool is_draw;
    bool may_go_on; // it is a draw by the ten-series rule, unless that is waived
    MoveLine line;
} ScoredSeries;

// The score of a series that has survived a search for the opponent's mate, which lessens its risk.
static inline int tested_score(const SeriesWeights *weights, const ScoredSeries *series) {
    return series->score + series->evaluation.danger * weights->test_trust / 100;
}

typedef struct GeneratorRequest {
    SeriesEvaluator evaluator;
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    KillerMates *killers;        // series that they refute are left out
    int width;
    int noise; // added to the weights' psqt_noise
    int wanted;
    bool draws_if_quiet; // the ten-series rule ends the game, unless this series restarts its count
    int shelter_noise;   // more noise near the own king, for training to try other shelters
} GeneratorRequest;

// Makes a draw of a series that the ten-series rule would end. Where a forced mate waives the rule,
// a trace of the score is left, so that the best such series is still the first.
static inline void request_heed_ten_series(const GeneratorRequest *request, ScoredSeries *series) {
    enum { TRACE_DIVISOR = 128 };
    bool expires = !series->is_draw && request->draws_if_quiet &&
                   series_is_quiet_since(request->start, &series->end);
    series->may_go_on = expires && ten_series_is_waivable(request->start->rules);
    if (expires) {
        series->is_draw = true;
        series->score = series->may_go_on * series->score / TRACE_DIVISOR;
        series->evaluation = (SeriesEvaluation){.value = series->score};
    }
}

// Whether the opponent gets no chance to mate.
static inline bool series_ends_game(const ScoredSeries *series) {
    return series->is_draw && !series->may_go_on;
}

// Writes at most `wanted` different series, best first, and returns their number. There may be
// fewer, or none, if the budget runs out.
SIMD_DECLARE(int, generate_series, SeriesWorker *worker, const GeneratorRequest *request,
             ScoredSeries *results);

// The generator against a lone king (confine.simd.c)

// As generate_series, but it heeds no weights, killers or noise. `mate` is left empty, unless it
// comes upon one.
SIMD_DECLARE(int, confine_king, SeriesWorker *worker, const GeneratorRequest *request,
             ScoredSeries *results, MoveLine *mate);

// The lookahead (lookahead.c)

enum { MAX_LOOKAHEAD_PLIES = 3, MAX_REPLIES = 24 };

// One thread's search stack. A ply is a whole series.
typedef struct Lookahead {
    SeriesEvaluator evaluator;
    int max_mate_moves; // the longest mate that is noticed; 0 for any
    bool has_ten_series;
    KillerTable *killers;
    ScoredSeries replies[MAX_LOOKAHEAD_PLIES][MAX_REPLIES];
} Lookahead;

// The best series of the side to move that no narrow mate beam refutes, or NULL if there is none.
// Its score is what the search makes of it. The root is ply 0. The result lasts until the next
// call, and means nothing once the budget is spent.
const ScoredSeries *lookahead_search(Lookahead *lookahead, SeriesWorker *worker,
                                     const SeriesState *node, int width, int ply);

// The candidate series (candidates.c)

enum { MAX_CANDIDATES = 2 * MAX_LINES, TESTS_BEFORE_LOOKAHEAD = 2 };

// A series that the player might choose, and what is known of it: the root move of other engines.
typedef struct SeriesCandidate {
    uint64_t key;
    int tests;        // searches for the opponent's mate that it has survived, each twice as wide
    int lookaheads;   // searches for the opponent's best reply, each twice as wide
    bool has_defence; // whether any of those found a reply that does not allow mate
    int reply_delta;  // what that reply changes in the score
    bool is_busy;     // a thread is working on it
    bool is_refuted;  // the opponent has a mate
    bool is_safe;     // it is proved to allow no mate
    ScoredSeries series;
    MoveLine reply; // the mate if it is refuted, or else the expected reply
} SeriesCandidate;

typedef struct CandidateList {
    const SeriesWeights *weights;
    int count;
    int most_tests;    // of any candidate
    int64_t delta_sum; // of all reply deltas, whose mean stands in for one that is not known
    int delta_count;
    SeriesCandidate items[MAX_CANDIDATES];
} CandidateList;

void candidates_start(CandidateList *list, const SeriesWeights *weights);

// A full list loses its worst. A series whose end position is there already is ignored.
void candidates_add(CandidateList *list, const ScoredSeries *series);

// The candidate that most deserves its next lookahead, or its next mate test; NULL if none does.
SeriesCandidate *candidates_select(CandidateList *list, bool is_for_lookahead);

void candidates_record_survival(CandidateList *list, SeriesCandidate *candidate, bool is_safe);

// `reply` is NULL if every reply allowed mate.
void candidates_record_reply(CandidateList *list, SeriesCandidate *candidate,
                             const ScoredSeries *reply);

int candidates_best_score(const CandidateList *list);

// Writes the best candidates, unless there is none.
void candidates_report(const CandidateList *list, int lines, SearchReport *report);
