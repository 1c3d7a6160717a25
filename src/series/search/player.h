// The parts of the series player. search.c says how they work together.
#pragma once

#include "series/eval/eval.h"
#include "series/mate/killers.h"

// Killer mates (killers.c)

// Makes the defender's table favour capturing the pieces of those mates, and standing in their way.
void killers_adjust_psqt(const KillerMates *killers, const SeriesBoard *board, int bonus,
                         PieceSquareTable *psqt);

// The series generator (generator.simd.c)

typedef struct ScoredSeries {
    SeriesBoard end; // with the same side to move, if the series ran into stalemate
    int score;       // the static evaluation, for the side that played it
    bool is_draw;
    MoveLine line;
} ScoredSeries;

typedef struct GeneratorRequest {
    const SeriesWeights *weights;
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    KillerMates *killers;        // series that they refute are left out
    int width;
    int noise; // added to the weights' psqt_noise
    int wanted;
} GeneratorRequest;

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
    const SeriesWeights *weights;
    int max_mate_moves; // the longest mate that is noticed; 0 for any
    KillerMates killers[MAX_LOOKAHEAD_PLIES];
    ScoredSeries replies[MAX_LOOKAHEAD_PLIES][MAX_REPLIES];
} Lookahead;

void lookahead_start(Lookahead *lookahead, const SeriesWeights *weights, int max_mate_moves);

// The best series of the side to move that no narrow mate beam refutes, or NULL if there is none.
// The root is ply 0. The result lasts until the next call, and means nothing once the budget is
// spent.
const ScoredSeries *lookahead_search(Lookahead *lookahead, SeriesWorker *worker,
                                     const SeriesBoard *board, int width, int ply);

// The candidate series (candidates.c)

enum { MAX_CANDIDATES = 2 * MAX_LINES };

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

// Writes the best candidates, unless there is none.
void candidates_report(const CandidateList *list, int lines, SearchReport *report);
