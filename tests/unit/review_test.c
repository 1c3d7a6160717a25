// The marks that a review draws from given scores and verdicts, with no engine.
#include "study/review.h"

#include "engine/chances.h"
#include "support/support.h"

// The game is one move, which draws by the fifty-move rule. The engine preferred a pawn move, with
// this score. Unless `after` is NULL, that move is proved to win, and Black has that verdict.
static ReviewStep judge(int score, const Verdict *after) {
    Position start = position_of("8/8/8/8/p7/8/1P6/7K w - - 99 90");
    History game = history_of(start, "Kg1");
    History better = history_of(start, "b3");
    Move pawn_move = better.steps[0].move;
    SearchLine line = {.score = score, .length = 1, .turn_length = 1, .moves = {pawn_move}};
    Review review;
    ASSERT_SUCCEEDS(review_open(&review, &game, &error) && review_note(&review, 0, &line, &error));
    review_conclude(&review);
    if (after) {
        ASSERT_SUCCEEDS(
            review_note_proof(&review, 0, (ReviewProof){VERDICT_WIN, pawn_move, 9}, &error) &&
            review_note_proof(&review, 1, (ReviewProof){*after, .plies = 8}, &error));
        review_apply_proofs(&review);
    }
    ReviewStep judged = review.steps[0];
    review_free(&review);
    history_free(&better);
    history_free(&game);
    return judged;
}

TEST(a_mark_grows_with_the_points_that_are_lost) {
    assert_int_equal(judge(70, NULL).mark, MARK_NONE);
    assert_int_equal(judge(90, NULL).mark, MARK_INACCURACY);
    assert_int_equal(judge(180, NULL).mark, MARK_MISTAKE);
    assert_int_equal(judge(290, NULL).mark, MARK_BLUNDER);
}

TEST(after_a_proved_win_only_a_proof_marks_a_move) {
    ReviewStep thrown = judge(70, &(Verdict){VERDICT_DRAW});
    assert_true(thrown.mark == MARK_BLUNDER && thrown.misses_win);
    ReviewStep open = judge(290, &(Verdict){VERDICT_UNKNOWN});
    assert_true(open.mark == MARK_NONE && open.is_unsettled);
    ReviewStep kept = judge(290, &(Verdict){VERDICT_LOSS});
    assert_true(kept.mark == MARK_NONE && !kept.is_unsettled);
}

TEST(a_proof_replaces_an_estimate_but_not_a_mate_that_was_seen) {
    assert_int_equal(judge(70, &(Verdict){VERDICT_DRAW}).score, MATE_SCORE - 9);
    assert_int_equal(judge(MATE_SCORE - 5, &(Verdict){VERDICT_DRAW}).score, MATE_SCORE - 5);
}

// The same chances score more with fewer men, which must not look like a gain for either side.
TEST(a_forced_exchange_keeps_the_chances_that_it_leads_to) {
    History game = history_of(position_of("8/1N6/1k5n/6n1/1K2rP2/4P3/8/8 w - - 0 1"), "fxg5");
    History next = history_of(game.position, "Rxb4");
    SearchLine line = {.score = 300, .length = 1, .turn_length = 1, .moves = {next.steps[0].move}};
    Review review;
    ASSERT_SUCCEEDS(review_open(&review, &game, &error) && review_note(&review, 1, &line, &error));
    review_conclude(&review);
    const ReviewStep *first = review.steps;
    assert_int_not_equal(first->score, -line.score);
    assert_in_range(chances_recalibrate(&first->position, &game.position, -first->score),
                    line.score - 2, line.score + 2);
    review_free(&review);
    history_free(&next);
    history_free(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mark_grows_with_the_points_that_are_lost),
        cmocka_unit_test(a_forced_exchange_keeps_the_chances_that_it_leads_to),
        cmocka_unit_test(after_a_proved_win_only_a_proof_marks_a_move),
        cmocka_unit_test(a_proof_replaces_an_estimate_but_not_a_mate_that_was_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
