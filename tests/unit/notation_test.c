#include <string.h>

#include "notation/fen.h"
#include "notation/move_reader.h"
#include "notation/san.h"
#include "support/support.h"

#define EMPTY_14 "16/16/16/16/16/16/16/16/16/16/16/16/16/16"

typedef struct Case {
    const char *given;
    const char *expected;
} Case;

static void assert_reads_as(const Position *position, const char *text, Move expected) {
    Move move;
    ASSERT_SUCCEEDS(move_read(position, word_of(text), &move, &error));
    assert_true(move_equals(move, expected));
}

static void round_trip_games(const Rules *rules, int games) {
    Random random = {7};
    for (int game = 0; game < games; game++) {
        Position position = random_start(rules, game, &random);
        for (int ply = 0; ply < 40; ply++) {
            Position read = position_in(rules, fen_write(&position).text);
            assert_memory_equal(read.squares, position.squares, SQUARE_COUNT);
            assert_string_equal(fen_write(&read).text, fen_write(&position).text);
            MoveList moves = moves_of(&position);
            for (int i = 0; i < moves.count; i += 1 + moves.count / 20) {
                MoveText san;
                ASSERT_SUCCEEDS(san_write(&position, moves.moves[i], &san, &error));
                assert_reads_as(&position, san.text, moves.moves[i]);
                assert_reads_as(&position, coordinates_write(moves.moves[i]).text, moves.moves[i]);
            }
            if (moves.count > 0) {
                rules->play(&position, moves.moves[random_below(&random, moves.count)]);
            }
        }
    }
}

TEST(fen_san_and_coordinates_round_trip) {
    round_trip_games(&LOSING_RULES, 80);
    round_trip_games(&TREMENDOUS_RULES, 40);
    round_trip_games(&ITALIAN_RULES, 80);
    round_trip_games(&SCOTTISH_RULES, 80);
}

TEST(loose_fens_are_read) {
    static const Case CASES[] = {
        {"k7/8/8/8/8/8/8/K7 b", "k7/8/8/8/8/8/8/K7 b - - 0 1"},
        {"\xef\xbb\xbf k7/8/8/8/8/8/8/K7\xc2\xa0w\t-  - 3 9\r\n", "k7/8/8/8/8/8/8/K7 w - - 3 9"},
        {"k7/8/8/8/8/8/8/Q~7 w HAha - 0 0", "k7/8/8/8/8/8/8/Q7 w - - 0 1"},
        {"k7/8/8/8/8/8/8/K7 w – — 3 9", "k7/8/8/8/8/8/8/K7 w - - 3 9"},
        {"k7/8/8/8/8/8/8/K7 w - - bm Ka2; id \"7 8\";", "k7/8/8/8/8/8/8/K7 w - - 0 1"},
        {"k7/8/8/8/8/8/8/K7 w - - 4 5 ;D1 3", "k7/8/8/8/8/8/8/K7 w - - 4 5"},
        {"k7/8/8/8/8/8/8/K7 w - -; D1 3", "k7/8/8/8/8/8/8/K7 w - - 0 1"},
        {"8/8/8/pP6/8/8/8/8 w - a6", "8/8/8/pP6/8/8/8/8 w - a6 0 1"},
        {"8/8/8/p1P5/8/8/8/8 w - a6", "8/8/8/p1P5/8/8/8/8 w - - 0 1"},
        {"8/n7/8/pP6/8/8/8/8 w - a6", "8/n7/8/pP6/8/8/8/8 w - - 0 1"},
        {"8/8/8/pP6/8/8/8/8 w - a1", "8/8/8/pP6/8/8/8/8 w - - 0 1"},
        {"k15/" EMPTY_14 "/K15 b", "k15/" EMPTY_14 "/K15 b - - 0 2"},
        {"k15/" EMPTY_14 "/K15 b KQ c3e3 2 7 0", "k15/" EMPTY_14 "/K15 b - - 2 7"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Position position = position_of(CASES[i].given);
        assert_string_equal(fen_write(&position).text, CASES[i].expected);
    }
}

TEST(bad_fens_name_the_field) {
    static const Case CASES[] = {
        {"", "board: it is missing"},
        {"8/8/8 w", "8 ranks, not 3"},
        {"k7/8/8/8/8/8/8/K6 w", "rank 1: it has 7 squares"},
        {"k8/8/8/8/8/8/8/K7 w", "rank 8: it has more than 8"},
        {"k7/8/8/8/44/8/8/K7 w", "rank 4: a run of empty squares is 1 to 8, not 44"},
        {"k7/8/8/8/8/8/8/X7 w", "no piece letter or number at \"X7\""},
        {"k7/8/8/8/8/8/8/.7 w", "no piece letter"},
        {"8/8/8/8/8/8/8/8 w", "no piece on it"},
        {"P7/8/8/8/8/8/8/8 w", "pawn on a8"},
        {"k7/8/8/8/8/8/8/K7", "side to move: it is missing"},
        {"k7/8/8/8/8/8/8/K7 x", "side to move: expected w or b"},
        {"k7/8/8/8/8/8/8/K7 w 0 1", "castling"},
        {"k7/8/8/8/8/8/8/K7 w - e9", "en passant"},
        {"k7/8/8/8/8/8/8/K7 w - - x 1", "clock"},
        {"k7/8/8/8/8/8/8/K7 w - - -1 1", "clock"},
        {"k7/8/8/8/8/8/8/K7 w - - x y", "clock"},
        {"k7/8/8/8/8/8/8/K7 w - - 0 99999999999999999999", "move number"},
        {"k7/8/8/8/8/8/8/K7 w - - 0 1 2", "after the last field"},
        {"k7/8/8/8/8/8/8/K7 w - - 0 1 moves a1a2", "after the last field"},
        {"k15/" EMPTY_14 "/KP14 w", "no pawns, but one stands on b1"},
        {"16/" EMPTY_14 "/K15 w", "Black must have one king, not 0"},
        {"k15/" EMPTY_14 "/KK14 w", "White must have one king, not 2"},
        {"k15/" EMPTY_14 "/RK14 w", "Black is in check but not on move"},
        {"16/" EMPTY_14 "/kK14 w", "Black is in check but not on move"},
        {"k15/" EMPTY_14 "/RK14 b - - 0 4 1", "played: Black is in check"},
        {"k15/" EMPTY_14 "/K15 w - - 0 0", "series: expected a number from 1 to 1000"},
        {"k15/" EMPTY_14 "/K15 w - - 0 1001", "series: expected"},
        {"k15/" EMPTY_14 "/K15 w - - 0 3 3", "played: expected a number from 0 to 2"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Position position;
        Error error;
        assert_false(fen_read(NULL, CASES[i].given, &position, &error));
        assert_contains(error.message, CASES[i].expected);
    }
}

// Reads each move, and expects its SAN or the whole of the refusal.
static void assert_answers(Position position, const Case *cases, int count) {
    for (int i = 0; i < count; i++) {
        Move move;
        MoveText san;
        Error error;
        bool is_read = move_read(&position, word_of(cases[i].given), &move, &error) &&
                       san_write(&position, move, &san, &error);
        assert_string_equal(is_read ? san.text : error.message, cases[i].expected);
    }
}

#define ASSERT_ANSWERS(position, ...)                                                              \
    assert_answers(position, (const Case[]){__VA_ARGS__}, COUNT_OF(((const Case[]){__VA_ARGS__})))

TEST(losing_moves_as_people_type_them) {
    ASSERT_ANSWERS(fen_start_position(&LOSING_RULES), {"Ng1-f3", "Nf3"}, {"Ngf3!?", "Nf3"},
                   {"nf3", "Nf3"}, {"♘f3", "Nf3"}, {"Pe4", "e4"}, {"b2-b4", "b4"},
                   {"O-O", "there is no castling in Losing Chess"},
                   {"e5", "White has no pawn that can move to e5"},
                   {"e7e5", "White has no piece on e7"},
                   {"a1a4", "the rook on a1 cannot move to a4"},
                   {"e4=Q", "only a pawn that reaches the last rank promotes"});
    ASSERT_ANSWERS(position_of("8/P7/8/7p/8/8/8/8 w"), {"a8K", "a8=K"}, {"a7a8b", "a8=B"},
                   {"a8=P", "a pawn cannot promote to a pawn"},
                   {"a8", "choose the promotion: a8=K, a8=Q, a8=R, a8=B or a8=N"});
    ASSERT_ANSWERS(position_of("7k/8/8/1p6/8/2N5/P7/5B2 w"),
                   {"a3", "you must capture: Bxb5 or Nxb5"}, {"Bb5", "Bxb5"});
    ASSERT_ANSWERS(position_of("8/8/8/PpP5/8/8/8/8 w - b6"), {"axb6e.p.", "axb6#"},
                   {"cb6", "cxb6#"});
    ASSERT_ANSWERS(position_of("7k/8/8/8/K1K5/8/K7/8 w"), {"a4b3", "Ka4b3"}, {"a2b3", "K2b3"},
                   {"c4b3", "Kcb3"}, {"Kb3", "ambiguous: K2b3, Ka4b3 or Kcb3"});
    ASSERT_ANSWERS(position_of("8/8/8/8/8/8/8/k7 w"),
                   {"Ka2", "the game is over: White wins by losing every piece"});
}

TEST(tremendous_moves_as_people_type_them) {
    ASSERT_ANSWERS(
        position_with("Ka1 Nk10 Nm10 Rh10 Rh14 Bb2 nl12 bc3 kp16", "w - - 0 7 2"),
        {"k10l12", "Nkxl12"}, {"Rh10-h12", "R10h12"}, {"b2c3", "Bxc3"},
        {"Rh16", "a check is allowed only on move 7 of this series, unless it mates"},
        {"Ba3", "that would put your king in check"}, {"Rh12", "ambiguous: R10h12 or R14h12"},
        {"Nq3", "not a move in SAN (Nf3) or coordinates (g1f3) on a board from a1 to p16"});
    ASSERT_ANSWERS(position_with("Ka1 Rh14 kp16", "w - - 0 7 6"), {"Rh16", "Rh16+"});
    ASSERT_ANSWERS(position_with("Kn15 Ra1 kp16", "w - - 0 7"), {"Rp1", "Rp1#"});
    ASSERT_ANSWERS(position_with("Ka1 Nh8 ra9 rc2 kp16", "w - - 0 3"),
                   {"Ni10", "your king must get out of check: Kb1"});
}

#define EARLY_CHECK "a check is allowed only on move 3 of this series, even if it mates"

static Position italian(const char *fen) {
    return position_in(&ITALIAN_RULES, fen);
}

static Position scottish(const char *fen) {
    return position_in(&SCOTTISH_RULES, fen);
}

TEST(castling_is_read_written_and_refused) {
    ASSERT_ANSWERS(italian("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 3"), {"O-O", "O-O"}, {"0-0", "O-O"},
                   {"o-o-o", "O-O-O"}, {"0–0–0", "O-O-O"}, {"e1g1", "O-O"}, {"Ke1-c1", "O-O-O"});
    ASSERT_ANSWERS(italian("rn2k2r/8/8/8/8/8/8/4K3 b q - 0 2"),
                   {"O-O", "the right to castle on that side is lost"},
                   {"e8c8", "castling needs empty squares between the king and the rook"});
    ASSERT_ANSWERS(italian("2r1kr2/8/8/8/8/8/8/R3K2R w KQ - 0 3"),
                   {"O-O", "you cannot castle through check"},
                   {"O-O-O", "you cannot castle into check"});
    ASSERT_ANSWERS(italian("k3r3/8/8/8/8/8/8/4K2R w K - 0 3"),
                   {"O-O", "you cannot castle out of check"});
    ASSERT_ANSWERS(italian("5k2/8/8/8/8/8/8/4K2R w K - 0 3"), {"O-O", EARLY_CHECK});
    ASSERT_ANSWERS(scottish("5k2/8/8/8/8/8/8/4K2R w K - 0 3"), {"0-0+", "O-O+"});
    ASSERT_ANSWERS(position_of("k7/8/8/8/8/8/8/4R3 w"),
                   {"O-O", "there is no castling in Losing Chess"});
}

TEST(progressive_pawn_moves_are_read_and_refused) {
    ASSERT_ANSWERS(italian("k7/8/8/2pPp3/8/8/8/7K w - c6e6 0 3"), {"dc6", "dxc6"},
                   {"d:e6ep", "dxe6"}, {"d5xe6e.p.", "dxe6"});
    ASSERT_ANSWERS(italian("k7/8/8/2pP4/8/8/8/7K w - - 0 3"),
                   {"dxc6", "en passant takes only a pawn whose double step was its one move in "
                            "the last series"});
    ASSERT_ANSWERS(italian("k7/8/8/2pP4/8/8/8/7K w - - 0 3 1"),
                   {"dxc6", "en passant is allowed only on the first move of a series"});
    ASSERT_ANSWERS(italian("8/1k6/8/2pP4/8/8/8/7K w - c6 0 3"), {"dxc6", EARLY_CHECK});
    ASSERT_ANSWERS(scottish("k7/8/8/r1pP3K/8/8/8/8 w - c6 0 3"),
                   {"dxc6", "that would put your king in check"});
    ASSERT_ANSWERS(italian("7k/2P5/8/8/8/8/8/K7 w - - 0 3"), {"c8=Q", EARLY_CHECK},
                   {"c8(S)", "c8=N"}, {"c8=(A)", "c8=B"},
                   {"c8=K", "a pawn cannot promote to a king"},
                   {"c8", "choose the promotion: c8=B or c8=N"});
}

TEST(only_italian_chess_forbids_an_early_mate) {
    static const char FEN[] = "7k/6pp/8/8/8/8/8/KR6 w - - 0 3";
    ASSERT_ANSWERS(italian(FEN), {"Rb8#", EARLY_CHECK});
    ASSERT_ANSWERS(scottish(FEN), {"Rb8++", "Rb8#"}, {"Tb1-b8mate", "Rb8#"});
}

// Plays each list, and expects the FEN's first field or the whole of the refusal.
static void assert_lists(Position start, Language language, const Case *cases, int count) {
    for (int i = 0; i < count; i++) {
        History history = history_of(start, "");
        Error error;
        bool is_played = moves_play_in(&history, cases[i].given, language, &error);
        Fen fen = fen_write(&history.position);
        fen.text[strcspn(fen.text, " ")] = '\0';
        assert_string_equal(is_played ? fen.text : error.message, cases[i].expected);
        history_free(&history);
    }
}

#define ASSERT_LISTS(start, language, ...)                                                         \
    assert_lists(start, language, (const Case[]){__VA_ARGS__},                                     \
                 COUNT_OF(((const Case[]){__VA_ARGS__})))

#define MIXED_LETTERS(language)                                                                    \
    "R is a rook in English and the king in Italian, and the piece letters so far are not "        \
    "all " language ": choose their language (--language)"

TEST(the_language_or_the_other_letters_say_what_r_is) {
    Position start = italian("7k/1P6/8/8/8/8/R7/2K3N1 w - - 0 5");
    static const char ROOK_MOVED[] = "7k/1P6/8/8/8/5N2/1R6/2K5";
    static const char KING_MOVED[] = "7k/1P6/8/8/8/5N2/RK6/8";
    ASSERT_LISTS(start, ANY_LANGUAGE, {"Rb2 Nf3", ROOK_MOVED}, {"Sf3 Rb2", ROOK_MOVED},
                 {"Tb2 Cf3", ROOK_MOVED}, {"Sf3 Kb2", KING_MOVED}, {"Cf3 Rb2", KING_MOVED},
                 {"Rb2 Cf3", "series 5, move 2 (Cf3): " MIXED_LETTERS("English")},
                 {"Nf3 Ta3 Rb2", "series 5, move 3 (Rb2): " MIXED_LETTERS("English")},
                 {"Rd1", "series 5, move 1 (Rd1): White has no rook that can move to d1; if R is "
                         "the king, choose Italian letters (--language)"});
    ASSERT_LISTS(start, ITALIAN, {"Rb2 Cf3", KING_MOVED},
                 {"Cf3 Rb2 Rb3 Rb4 b7b8r", "1R5k/8/8/8/1K6/5N2/R7/8"},
                 {"b8", "series 5, move 1 (b8): choose the promotion: b8=A or b8=C"},
                 {"Nf3 Rb2", "series 5, move 2 (Rb2): " MIXED_LETTERS("Italian")});
    ASSERT_LISTS(start, GERMAN, {"Tb2 Sf3", ROOK_MOVED},
                 {"Rb2", "series 5, move 1 (Rb2): " MIXED_LETTERS("German")});
}

TEST(a_list_of_moves_is_held_to_its_numbers) {
    static const char REACHED[] = "rnbqkbnr/ppp2ppp/4P3/8/8/8/PPPP1PPP/RNBQKBNR";
    ASSERT_LISTS(fen_start_position(&SCOTTISH_RULES), ANY_LANGUAGE,
                 {"1 e4; 2.d5,e6 3 e:d5 de6 *", REACHED}, {"1) e4 2:d5 e6 3: e:d5 de6", REACHED},
                 {"1. e4 2. d5 3. exd5",
                  "series 2 ends after 1 of its 2 moves: too short, as only a check ends a "
                  "series early"},
                 {"1. e4 2. d5 e6 d4", "series 2, move 3 (d4): too long, as the series has only "
                                       "2 moves, and the next needs its number"},
                 {"1. e4 2. d5 e6 3. Bb5 + c6",
                  "series 3, move 2 (c6): too long, as the check on move 1 ended the series"},
                 {"1. e4 3. d5", "expected series 2, not the number 3"});
    ASSERT_LISTS(italian("8/1P6/7k/8/8/8/8/K7 w - - 0 3"), ANY_LANGUAGE,
                 {"b8 (Q), Qb1", "8/8/7k/8/8/8/8/KQ6"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fen_san_and_coordinates_round_trip),
        cmocka_unit_test(loose_fens_are_read),
        cmocka_unit_test(bad_fens_name_the_field),
        cmocka_unit_test(losing_moves_as_people_type_them),
        cmocka_unit_test(tremendous_moves_as_people_type_them),
        cmocka_unit_test(castling_is_read_written_and_refused),
        cmocka_unit_test(progressive_pawn_moves_are_read_and_refused),
        cmocka_unit_test(only_italian_chess_forbids_an_early_mate),
        cmocka_unit_test(the_language_or_the_other_letters_say_what_r_is),
        cmocka_unit_test(a_list_of_moves_is_held_to_its_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
