#include "study/review.h"

#include <string.h>

#include "base/array.h"
#include "engine/chances.h"
#include "engine/engine.h"
#include "series/solve/referee.h"

static const struct {
    const char *name;
    double least_loss; // of the points to expect
} MARKS[] = {
    [MARK_INACCURACY] = {"inaccuracy", 0.1},
    [MARK_MISTAKE] = {"mistake", 0.2},
    [MARK_BLUNDER] = {"blunder", 0.3},
};

const char *mark_name(ReviewMark mark) {
    return MARKS[mark].name;
}

static bool add_step(Review *review, size_t *capacity, const Position *position, size_t ply,
                     Error *error) {
    if (!ARRAY_RESERVE(review->steps, *capacity, review->count + 1)) {
        return FAIL_MEMORY(error);
    }
    MoveList moves;
    if (!position_moves(position, NO_SQUARE, &moves, error)) {
        return false;
    }
    bool is_forced = turn_is_forced(position, &moves);
    review->steps[review->count++] = (ReviewStep){
        .position = *position, .ply = ply, .is_forced = is_forced, .needs_search = !is_forced};
    return true;
}

// A search would play on past a draw by rule, so the result itself is the last score.
static bool score_end(Review *review, Error *error) {
    Outcome outcome;
    if (!referee_outcome(review->game, &outcome, error)) {
        return false;
    }
    ReviewStep *end = &review->steps[review->count - 1];
    end->has_score = outcome.result != RESULT_NONE;
    end->is_forced = false;
    end->needs_search = !end->has_score;
    end->score = end->own_score = score_of_result(outcome.result, end->position.side);
    return true;
}

bool review_open(Review *review, const History *game, Error *error) {
    *review = (Review){.game = game};
    size_t capacity = 0;
    Position position = game->start;
    for (size_t ply = 0; ply < game->count; ply++) {
        bool begins_turn = ply == 0 || position.played == 0;
        if (begins_turn && !add_step(review, &capacity, &position, ply, error)) {
            return false;
        }
        position.rules->play(&position, game->steps[ply].move);
    }
    return add_step(review, &capacity, &position, game->count, error) && score_end(review, error);
}

void review_free(Review *review) {
    for (size_t i = 0; i < review->count; i++) {
        free(review->steps[i].best);
    }
    free(review->steps);
    *review = (Review){0};
}

size_t review_searches_needed(const Review *review) {
    size_t count = 0;
    for (size_t i = 0; i < review->count; i++) {
        count += review->steps[i].needs_search;
    }
    return count;
}

static bool is_won(int score) {
    return score > 0 && score_is_forced(score);
}

bool review_note(Review *review, size_t index, const SearchLine *line, Error *error) {
    ReviewStep *step = &review->steps[index];
    if (!step->needs_search || line->length == 0) {
        return true;
    }
    size_t size = (size_t)line->length * sizeof *line->moves;
    step->best = malloc(size);
    if (!step->best) {
        return FAIL_MEMORY(error);
    }
    memcpy(step->best, line->moves, size);
    step->best_length = line->length;
    step->best_turn_length = line->turn_length;
    step->best_wins = is_won(line->score);
    // Positions are compared, since the same moves in another order are the same series.
    Position after_best = position_after(step->position, line->moves, line->turn_length);
    step->follows_best =
        index + 1 < review->count && position_key(&after_best) == position_key(&step[1].position);
    step->score = step->own_score = line->score;
    step->has_score = true;
    step->needs_search = false;
    return true;
}

// A forced win is still one after the winning turn, even if the next search did not see it.
static void carry_forced_win(const ReviewStep *step, ReviewStep *next) {
    if (step->follows_best && is_won(step->score) && !score_is_forced(next->score) &&
        (next->best || next->is_forced || !next->has_score)) {
        next->score = -(step->score + 1);
        next->has_score = true;
    }
}

// The score that a turn led to, from the point of view of the position before it.
static int score_of_turn(const ReviewStep *step, const ReviewStep *next) {
    int score = chances_recalibrate(&next->position, &step->position,
                                    review_score_for(next, step->position.side));
    bool is_turn_over = next->position.side != step->position.side;
    return is_turn_over && score_is_forced(score) ? score - (score > 0 ? 1 : -1) : score;
}

static void mark_turn(ReviewStep *step, int played) {
    const Rules *rules = step->position.rules;
    double loss = chances_expected(rules, step->score) - chances_expected(rules, played);
    step->misses_win = is_won(step->score) && !is_won(played) && !step->follows_best;
    step->mark = step->misses_win ? MARK_INACCURACY : MARK_NONE;
    for (ReviewMark mark = MARK_INACCURACY; mark <= MARK_BLUNDER; mark++) {
        step->mark = loss >= MARKS[mark].least_loss ? mark : step->mark;
    }
}

// Backs the next score up. A position is worth at least what the played turn led to, and exactly
// that if the turn was forced. A forced result is never replaced by a heuristic score.
static void judge_turn(ReviewStep *step, const ReviewStep *next) {
    if (!next->has_score || step->needs_search) {
        return;
    }
    int played = score_of_turn(step, next);
    bool keeps_forced = score_is_forced(step->score) && !score_is_forced(played);
    if (!keeps_forced && (step->is_forced || played > step->score)) {
        step->score = played;
    }
    step->has_score = true;
    if (!step->is_forced) {
        mark_turn(step, played);
    }
}

void review_conclude(Review *review) {
    ReviewStep *steps = review->steps;
    for (size_t i = 1; i < review->count; i++) {
        carry_forced_win(&steps[i - 1], &steps[i]);
    }
    for (size_t i = review->count - 1; i > 0; i--) {
        judge_turn(&steps[i - 1], &steps[i]);
    }
}

// A search that saw the end keeps its score, as a proof's win is seldom the shortest.
static void take_proved_score(ReviewStep *step, ReviewProof proof) {
    int won =
        (proof.is_lower_bound ? SURE_SCORE : MATE_SCORE) - min_int(proof.plies, MATE_RANGE - 1);
    int score = proof.verdict == VERDICT_WIN ? won : proof.verdict == VERDICT_LOSS ? -won : 0;
    if (score == 0 || !score_is_loss(score < 0 ? step->own_score : -step->own_score)) {
        step->own_score = score;
    }
}

bool review_note_proof(Review *review, size_t index, ReviewProof proof, Error *error) {
    ReviewStep *step = &review->steps[index];
    step->verdict = proof.verdict;
    if (proof.verdict != VERDICT_UNKNOWN) {
        take_proved_score(step, proof);
    }
    bool has_turn = index + 1 < review->count;
    // The engine's line says more than one move does, if it is known to win.
    bool keeps_line = step->best && (step->best_wins || move_equals(*step->best, proof.move));
    bool has_move = proof.verdict == VERDICT_WIN && !move_equals(proof.move, (Move){0});
    if (!has_move || !has_turn || keeps_line) {
        return true;
    }
    step->best = step->best ? step->best : malloc(sizeof *step->best);
    if (!step->best) {
        return FAIL_MEMORY(error);
    }
    *step->best = proof.move;
    step->best_length = step->best_turn_length = 1;
    step->follows_best = move_equals(proof.move, review->game->steps[step->ply].move);
    return true;
}

// A forced end that the engine announces is as good as the solver's verdict.
static bool is_proved_won(const ReviewStep *step) {
    return step->verdict == VERDICT_WIN || (step->best_wins && step->verdict == VERDICT_UNKNOWN);
}

static bool is_proved_not_to_win(const ReviewStep *step) {
    Verdict after = review_verdict_after(step);
    bool loses = step[1].has_score && is_won(-review_score_for(&step[1], step->position.side));
    return after == VERDICT_UNKNOWN ? loses : after != VERDICT_WIN;
}

// After a proved win, a low heuristic score is no ground for a mark, as the move may win too.
void review_apply_proofs(Review *review) {
    for (size_t i = 0; i < review->count; i++) {
        review->steps[i].score = review->steps[i].own_score;
    }
    review_conclude(review);
    for (ReviewStep *step = review->steps; step + 1 < review->steps + review->count; step++) {
        Verdict after = review_verdict_after(step);
        bool keeps_result = after == VERDICT_WIN || step->verdict == VERDICT_LOSS ||
                            (after == VERDICT_DRAW && after == step->verdict);
        bool may_keep_win = is_proved_won(step) && !is_proved_not_to_win(step);
        if (review_throws_win(step)) {
            step->mark = MARK_BLUNDER;
            step->misses_win = true;
        } else if (keeps_result || may_keep_win) {
            step->is_unsettled = step->mark != MARK_NONE && !keeps_result && !step->follows_best;
            step->mark = MARK_NONE;
            step->misses_win = false;
        }
    }
}
