// The review of a game: a score for each position, and a mark (?!, ? or ??) for each turn by how
// far it lowers the mover's expected points. A turn is a move, or a series. Nothing here searches;
// reviewer.h supplies the engine's lines and the solver's verdicts.
#pragma once

#include "core/search.h"
#include "game/game.h"
#include "losing/proof/goal.h"

typedef enum ReviewMark { MARK_NONE, MARK_INACCURACY, MARK_MISTAKE, MARK_BLUNDER } ReviewMark;

// A position where a turn begins or the game ends, and the turn that was played from it.
typedef struct ReviewStep {
    Position position;
    size_t ply;
    bool is_forced;    // the turn had no alternative
    bool needs_search; // false for a forced turn, once the game is over, and once searched
    bool is_withheld;  // set by the caller: the position gets no search and no verdict
    bool has_score;
    int score;     // for the side to move; a forced end is MATE_SCORE less the turns until it
    int own_score; // as the step's search or proof gave it, before its neighbours had their say
    Move *best;    // the engine's principal variation
    int best_length;
    int best_turn_length; // the moves of its first turn
    bool best_wins;       // whether the engine saw a forced win
    bool follows_best;    // whether the game went on with that turn
    bool misses_win;
    ReviewMark mark;
    bool is_unsettled; // the engine would mark the turn, but it may keep the proved win before it
    Verdict verdict;   // what the solver or the tables have proved, in Losing Chess
    // For the prover (review_prover.h).
    bool is_inferred;     // the verdict follows from that of the next step
    uint64_t proof_nodes; // of the solver's longest try
    float win_odds;       // while there is no verdict: as in QuickSolveResult, or 0
} ReviewStep;

// A zeroed Review may be freed.
typedef struct Review {
    const History *game;
    ReviewStep *steps; // one more than the game has turns
    size_t count;
} Review;

// Lists the steps of a game, which must outlast the review.
bool review_open(Review *review, const History *game, Error *error);

void review_free(Review *review);

size_t review_searches_needed(const Review *review);

// Takes the engine's line for a step.
bool review_note(Review *review, size_t index, const SearchLine *line, Error *error);

// Makes the scores of neighbouring steps consistent, and marks the turns that have a score on both
// sides.
void review_conclude(Review *review);

// What is proved of a position.
typedef struct ReviewProof {
    Verdict verdict;
    Move move;           // that wins; zeroed if none does, or only one into a missing table
    int plies;           // of a win or a loss
    bool is_lower_bound; // the game may last longer than `plies`
} ReviewProof;

// Takes the proof for a step of a concluded review.
bool review_note_proof(Review *review, size_t index, ReviewProof proof, Error *error);

// Concludes again with the proved scores, and lets the proofs overrule the marks.
void review_apply_proofs(Review *review);

// What is proved of the position after a step's turn, for the side that made the turn.
static inline Verdict review_verdict_after(const ReviewStep *step) {
    return verdict_for_opponent(step[1].verdict);
}

// Whether the position was a proved win, and is proved to be none after the turn.
static inline bool review_throws_win(const ReviewStep *step) {
    Verdict after = review_verdict_after(step);
    return step->verdict == VERDICT_WIN && (after == VERDICT_LOSS || after == VERDICT_DRAW);
}

// The moves of `best` to offer in place of a marked turn. There are none if the engine chose that
// turn itself, and saw its fault only afterwards.
static inline int review_better_length(const ReviewStep *step) {
    return step->mark != MARK_NONE && !step->follows_best ? step->best_turn_length : 0;
}

static inline int review_score_for(const ReviewStep *step, Color color) {
    return step->position.side == color ? step->score : -step->score;
}

// Such as "blunder"; NULL for MARK_NONE.
const char *mark_name(ReviewMark mark);

// Writes a review into its game, as comments, NAGs and variations. It replaces the main line's
// evaluations and keeps all else, and adds nothing that the game has already.
bool annotate_game(Game *game, const Review *review, Error *error);
