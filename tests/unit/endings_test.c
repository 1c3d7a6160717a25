// Draws, and who can still win.
#include <string.h>

#include "notation/fen.h"
#include "rules/series/legality.h"
#include "series/solve/referee.h"
#include "support/support.h"

static bool can_win(const Position *position, Color color) {
    return position_can_win(position, outcome_of(position), color);
}

TEST(losing_sides_that_cannot_win) {
    static const struct {
        const char *fen;
        bool white;
        bool black;
    } CASES[] = {
        {"8/8/8/3n4/8/8/8/1N6 w", true, false},    {"8/8/8/3n4/8/8/8/1N6 b", false, true},
        {"8/8/8/4n3/8/8/8/1N6 w", false, true},    {"8/8/8/4n3/8/8/8/1N5N w", true, true},
        {"8/8/8/3b4/8/8/8/2B4R w", false, true},   {"8/8/8/4b3/8/8/8/2B4R w", true, true},
        {"8/8/8/3b4/8/6P1/8/2B5 w", true, true},   // Bh8, g7 against Bg8
        {"8/8/8/3b4/8/1P6/8/2B5 w", false, true},  // the b-pawn's corner is the wrong shade
        {"8/8/8/3b4/8/8/1P6/B7 w", true, true},    // shut in already
        {"8/8/8/3b4/8/8/1P6/4B3 w", false, true},  // it can never get to a1
        {"8/8/8/3b4/8/6P1/8/B1B5 w", false, true}, // one pawn cannot hold two bishops
        {"b7/8/8/3b4/8/5P2/8/2B5 w", true, true},  // by a capture the pawn gets to the g-file
        {"8/8/8/3b4/8/8/8/2B5 w", false, false},   // dead
        {"8/8/8/8/8/8/8/2B5 w", false, true},      // over
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Position position = position_of(CASES[i].fen);
        if (can_win(&position, WHITE) != CASES[i].white ||
            can_win(&position, BLACK) != CASES[i].black) {
            fail_msg("%s", CASES[i].fen);
        }
    }
}

// Every position of a game that was won is one from which the winner could win.
TEST(the_winner_could_always_win) {
    Random random = {5};
    int caged = 0;
    for (int game = 0; game < 6000; game++) {
        const char *letters = game % 2 ? "BBPPPb" : "BPRNbn";
        Position position =
            random_setup(&LOSING_RULES, letters, 2 + game % 5, 2 + game % 7, &random);
        bool could_win[2] = {true, true};
        MoveList moves = moves_of(&position);
        for (int ply = 0; ply < 30 && moves.count > 0; ply++) {
            could_win[WHITE] &= can_win(&position, WHITE);
            could_win[BLACK] &= can_win(&position, BLACK);
            LOSING_RULES.play(&position, moves.moves[random_below(&random, moves.count)]);
            moves = moves_of(&position);
        }
        Outcome outcome = outcome_of(&position);
        if (outcome.result != RESULT_NONE && !could_win[outcome.result == RESULT_BLACK_WINS]) {
            fail_msg("%s", fen_write(&position).text);
        }
        caged += outcome.reason == REASON_STALEMATE &&
                 memchr(position.squares, piece_of(position.side, BISHOP), SQUARE_COUNT);
    }
    assert_true(caged > 0);
}

static Reason claim_after(Position start, const char *moves, TenSeries ten_series) {
    History history = history_of(start, moves);
    history.ten_series = ten_series;
    Outcome outcome;
    ASSERT_SUCCEEDS(referee_outcome(&history, &outcome, &error));
    history_free(&history);
    return outcome.reason;
}

TEST(losing_draws) {
    Position kings = position_of("4k3/8/8/8/8/8/8/4K3 w");
    assert_int_equal(claim_after(kings, "Kd1 Kd8 Ke1 Ke8 Kd1 Kd8 Ke1", TEN_SERIES_AS_VARIANT),
                     REASON_NONE);
    assert_int_equal(claim_after(kings, "Kd1 Kd8 Ke1 Ke8 Kd1 Kd8 Ke1 Ke8", TEN_SERIES_AS_VARIANT),
                     REASON_REPETITION);
    Position late = position_of("4k3/8/8/8/8/8/P7/4K3 w - - 98 70");
    assert_int_equal(claim_after(late, "Kd1", TEN_SERIES_AS_VARIANT), REASON_NONE);
    assert_int_equal(claim_after(late, "Kd1 Kd8", TEN_SERIES_AS_VARIANT), REASON_FIFTY_MOVES);
    assert_int_equal(claim_after(late, "Kd1 Kd8 a3", TEN_SERIES_AS_VARIANT), REASON_NONE);
    Position blocking = position_of("8/8/8/p7/8/1K6/8/8 w - - 99 70");
    assert_int_equal(claim_after(blocking, "Ka4", TEN_SERIES_AS_VARIANT), REASON_STALEMATE);
    Position passing = position_of("1B6/3p4/4p3/4P3/3P4/8/8/7b b");
    assert_int_equal(claim_after(passing, "d5", TEN_SERIES_AS_VARIANT), REASON_NONE);
    assert_int_equal(
        claim_after(position_of("1B6/8/4p3/3pP3/3P4/8/8/7b w"), "", TEN_SERIES_AS_VARIANT),
        REASON_DEAD_POSITION);
}

TEST(tremendous_draws) {
    Position late = position_with("Ka1 Rc2 kp16 nc9", "w - - 9 2");
    assert_int_equal(claim_after(late, "Kb1", TEN_SERIES_ON), REASON_NONE);
    assert_int_equal(claim_after(late, "Kb1 Ka1", TEN_SERIES_ON), REASON_TEN_SERIES);
    assert_int_equal(claim_after(late, "Kb1 Ka1", TEN_SERIES_AS_VARIANT), REASON_NONE);
    assert_int_equal(claim_after(late, "Kb1 Ka1", TEN_SERIES_OFF), REASON_NONE);
    assert_int_equal(claim_after(late, "Kb1 Rxc9", TEN_SERIES_ON), REASON_NONE);
    Position last = position_with("Kn15 Ra1 Ba2 kp16", "w - - 0 999 998");
    assert_int_equal(claim_after(last, "Rb1", TEN_SERIES_AS_VARIANT), REASON_SERIES_LIMIT);
    assert_int_equal(claim_after(last, "Rp1", TEN_SERIES_AS_VARIANT), REASON_CHECKMATE);
    Position beyond = position_with("Ka1 Rc2 kp16", "b - - 0 1000");
    assert_int_equal(moves_of(&beyond).count, 0);
    Position bare = position_with("Ka1 Rc2 kp16", "w");
    assert_true(can_win(&bare, WHITE) && !can_win(&bare, BLACK));
}

TEST(the_legality_search_gives_up_rather_than_guess) {
    Random random = {6};
    int hard = 0;
    for (int i = 0; i < 20000; i++) {
        Position position = random_setup(&TREMENDOUS_RULES, "NBRQnbrq", 8, 4, &random);
        SeriesBoard board = series_board_of(&position);
        LegalitySearch patient = legality_of(MAX_CROSS_CHECKS);
        LegalitySearch hasty = legality_of(0);
        ChessMoves moves;
        series_chess_moves(&board, &moves);
        ChessMoves same_moves = moves;
        assert_true(legality_filter(&patient, &board, &moves));
        assert_int_equal(legality_filter(&hasty, &board, &same_moves), patient.work == 0);
        hard += patient.work > 0;
        legality_free(&patient);
        legality_free(&hasty);
    }
    assert_true(hard > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(losing_sides_that_cannot_win),
        cmocka_unit_test(the_winner_could_always_win),
        cmocka_unit_test(losing_draws),
        cmocka_unit_test(tremendous_draws),
        cmocka_unit_test(the_legality_search_gives_up_rather_than_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
