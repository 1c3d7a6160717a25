// Judges the turns of a game by what each gives away. A turn is a move, or a series.
#pragma once

#include "core/search.h"
#include "losing/proof/goal.h"

typedef enum Mark { MARK_NONE, MARK_INACCURACY, MARK_MISTAKE, MARK_BLUNDER } Mark;

// A position where a turn begins or the game ends, and the turn that was played from it.
typedef struct ReviewStep {
    Position position;
    size_t ply;
    bool needs_search; // false for an only turn, and once the game is over
    bool has_score;
    int score;  // for the side to move; a forced end is MATE_SCORE less the turns until it
    Move *best; // the engine's turn, and how the game should go on
    int best_length;
    int best_turn_length;
    bool best_wins; // by force, as the engine saw
    bool follows_best;
    bool misses_win;
    Mark mark;
    bool is_unsettled; // the engine doubts the turn, which follows a proved win and may keep it
    Verdict verdict;   // what the solver or the tables have proved, in Losing Chess
} ReviewStep;

// All zeros is a Review that may be freed.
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

// Corrects each score by its neighbours', and marks the turns that have a score on both sides.
void review_conclude(Review *review);

// Takes what is proved of a step of a concluded review, with a move that wins if the step does.
bool review_note_proof(Review *review, size_t index, Verdict verdict, Move winning, Error *error);

// Lets the proofs overrule the engine's marks.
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

// The engine may have chosen a marked turn itself, and seen its fault only afterwards.
static inline bool review_has_better(const ReviewStep *step) {
    return step->mark != MARK_NONE && !step->follows_best;
}

static inline int review_score_for(const ReviewStep *step, Color color) {
    return step->position.side == color ? step->score : -step->score;
}

// The winner's turns until a forced end, which are 0 if the game is over.
static inline int review_turns_to_end(const ReviewStep *step) {
    return score_turns_to_end(step->score);
}

// Such as "blunder"; NULL for MARK_NONE.
const char *mark_name(Mark mark);
