#include <stdio.h>
#include <string.h>

#include "game/pgn_reader.h"
#include "game/pgn_writer.h"
#include "rules/variants.h"
#include "support/support.h"

#define SMALL_FEN "k15/16/16/16/16/16/16/16/16/16/16/16/16/16/1R14/1K14 w - - 0 1"

typedef struct Case {
    const char *given;
    const char *expected;
} Case;

// One byte at a time, so that every token straddles a refill.
static bool trickle(void *context, char *buffer, size_t capacity, size_t *count, Error *error) {
    (void)capacity;
    return pgn_read_span(context, buffer, 1, count, error);
}

// Each game's movetext, or its error, on a line of its own.
static char *summarise(const char *pgn, PgnRead *read) {
    char *summary = NULL;
    size_t size;
    FILE *out = open_memstream(&summary, &size);
    PgnReader *reader = pgn_reader_new(read, &SPAN_OF_STRING(pgn), (PgnDefaults){0});
    Game game = {0};
    Error cause;
    for (PgnStatus status; (status = pgn_read_game(reader, &game, &cause)) != PGN_FINISHED;) {
        assert_int_not_equal(status, PGN_UNREADABLE);
        if (status == PGN_GAME) {
            ASSERT_SUCCEEDS(pgn_write_movetext(out, &game, &error));
        } else {
            fprintf(out, "%s\n", cause.message);
        }
    }
    game_free(&game);
    pgn_reader_free(reader);
    fclose(out);
    return summary;
}

static void assert_summaries(const Case *cases, int count) {
    for (int i = 0; i < 2 * count; i++) {
        char *summary = summarise(cases[i / 2].given, i % 2 ? trickle : pgn_read_span);
        assert_string_equal(summary, cases[i / 2].expected);
        free(summary);
    }
}

TEST(untidy_files_read_like_the_clean_one) {
    static const char CLEAN[] = "1. e3 b5 2. Bxb5 1-0\n1. c4 *\n";
    static const Case CASES[] = {
        {"[Event \"a\"]\n\n1. e3 b5 2. Bxb5 1-0\n\n[Event \"b\"]\n\n1. c4 *\n", CLEAN},
        {"\xef\xbb\xbf[Event \"a\"]\r\n\r\n1. e3 b5\r\n2. Bxb5 1-0\r\n\xef\xbb\xbf[Event "
         "\"b\"]\r\n1. c4 *",
         CLEAN},
        {"[Event \"a\"]\r\r1. e3 b5\r2. Bxb5 1-0\r[Event \"b\"]\r1. c4", CLEAN},
        {"[White \"M\xfcller\"] 1.e3 b5 2.Bxb5 1-0 [variant \"ANTICHESS\"]1.c4*", CLEAN},
        {"My games (2024) [part 1]\n1. Early ones\ne3 wins\n25.12.2026\n2024\n\n1. e3 b5 2. Bxb5 "
         "1-0\nNext:\n1. c4",
         CLEAN},
        {"Title [Event \"a\"]\n[Result \"1-0\"]\n1. e3 b5 2. Bxb5\n[Event \"b\"]\n1. c4\n", CLEAN},
        {"[Result \"1-0\"]\n1. e3 b5 2. Bxb5\n1. c4", CLEAN},
        {"e3 b5 Bxb5 1-0\nc4 *", CLEAN},
        {"[Result \"1-0\"]\n1. e3 b5\n\n2. Bxb5\n\nGame two\n-----\n[Club games]\n1. c4", CLEAN},
        {"Sorted by [Event]\n1. Antichess960 games\n[Variant \" Suicide \"] e3 b5 Bxb5 1:0 c4",
         CLEAN},
        {"% note\n[Event “a”]\n1.\xc2\xa0"
         "e3 1… b5, 2. ♗xb5 1–0\n{about the next}\n[Event \"b\"]\n1 c4",
         CLEAN},
        {"[Event \"The \"Big\" One\"]\n[Site \"C:\\\"]\n1. e3 1. ... b5 2. f1b5 1-0 1. c4 *",
         CLEAN},
        {"[Event \"a\"]\n[Result \"0-1\"]\n\n[Event \"b\"]\n\n1. c4 *", "0-1\n1. c4 *\n"},
        {"1. e3 b5 2. Bxb5 1 - 0\n1. c4", CLEAN},
        {"1) Early ones\n12:30\n1) e3 b5\n2) Bxb5 1:0\n1:c4", CLEAN},
        {"[Variant\u2009\"\u00a0Losing\u00a0Chess\"]\n1.\u202fe3 \u200bb5 2. ♝\ufe0exb5 1-0 c4",
         CLEAN},
        {"", ""},
    };
    assert_summaries(CASES, COUNT_OF(CASES));
}

TEST(annotations_are_kept) {
    static const Case CASES[] = {
        {"{Start} 1. e3! $14 {a\n  b} {[%clk 0:01:02.50] c} b5?! +- *",
         "{ Start } 1. e3 $1 $14 { a b c [%clk 0:01:02.5] } 1... b5 $6 $18 *\n"},
        {"1. e3 ({or} 1. c4 b5 (1... d5 2. cxd5) (1... c5)) (1. g3 *) b5 1-0 {resigns}",
         "1. e3 ({ or } 1. c4 b5 (1... d5 2. cxd5) (1... c5)) (1. g3) 1... b5 { resigns }\n1-0\n"},
        {"1. e3 {[%clk 0:00:01] [%clk 0:00:02]} *",
         "1. e3 { [%clk 0:00:01] } { [%clk 0:00:02] } *\n"},
        {"[Event \"a\"]\n\n$14 1. e3 b5 *", "$14 1. e3 b5 *\n"},
        {"[Event \"a\"]\n\nWe began 1. e3 b5 *", "{ We began } 1. e3 b5 *\n"},
        {"1. e3 ; a } b\nb5 {[%clk soon]} *", "1. e3 ; a } b\n1... b5 { [%clk soon] } *\n"},
        {"[FEN \"" SMALL_FEN "\"]\n1. Rc2 2. Kb16 {x} Kb15 (2... Ka15) 3. Rc3 *",
         "1. Rc2 2. Kb16 { x } Kb15 (2... Ka15) 3. Rc3 *\n"},
    };
    assert_summaries(CASES, COUNT_OF(CASES));
}

#define ITALIAN_TAG "[Variant \"Italian Progressive\"]\n"
#define SCOTTISH_TAG "[Variant \"Scottish Progressive\"]\n"
#define PAWNS_TAG "[FEN \"4k3/8/8/1Pp5/8/8/8/4K2R w K c6 0 5\"]\n"

TEST(typed_games_read_like_the_clean_one) {
    static const char MATE[] = "1. e4 2. e5 Nc6 3. Bc4 Qh5 Qxf7# 1-0\n";
    static const char PAWNS[] = "5. bxc6 O-O c7 Kh1 c8=Q+ *\n";
    static const Case CASES[] = {
        {ITALIAN_TAG "1.e4; 2.e5;Nc6; 3.Bc4; Qh5; Qf7++; 1-0", MATE},
        {ITALIAN_TAG "1 e2-e4\n2 e7e5, Nb8c6\n3 Bf1-c4 ; Qd1-h5 ; Qh5:f7 mate\n1 - 0", MATE},
        {ITALIAN_TAG "1) e4; 2)e5 Nc6 3: Bc4 Qh5 Q:f7 1:0", MATE},
        {ITALIAN_TAG "1. e4 2. e5 Cc6 3. Ac4 Dh5 D:f7 matto 1-0", MATE},
        {ITALIAN_TAG "1. e4 2. e5 Sc6 3. Lc4 Dh5 Df7: # 1-0", MATE},
        {"[Event \"a\"]" ITALIAN_TAG "1. e4; 2. e5; Sc6; 3. Bc4; Qh5; Qxf7 Mate. 1-0", MATE},
        {ITALIAN_TAG PAWNS_TAG "5 bc6 e.p. 0-0 c7 Kh1 c8(Q)+", PAWNS},
        {ITALIAN_TAG PAWNS_TAG "5. b:c6 e. p.; o-o; c7; Kh1; c8 (D) +", PAWNS},
        {ITALIAN_TAG PAWNS_TAG "5. bxc6 (e.p.), e1g1, c7, Kh1, c8Q", PAWNS},
    };
    assert_summaries(CASES, COUNT_OF(CASES));
}

#define CHAPTER "[ChapterName \"a\"]\n"

TEST(a_chapter_keeps_the_layout_of_its_comments) {
    static const Case CASES[] = {
        {CHAPTER "{a} {[%cal Ge2e3]} 1. e3 {b \r\n c} {d} ({e} {f} 1. g3) *",
         "{ a } { [%cal Ge2e3] } 1. e3 { b\nc } { d } ({ e } { f } 1. g3) *\n"},
        {CHAPTER "1. e3 {\na\n\n\nb\n[Event \"c\"]\n} ; d } e\n*",
         "1. e3 { a } { b\n[Event \"c\"] } { d " WIDE_BRACE " e } *\n"},
        {CHAPTER "1. e3 {a [%clk 0:01:00]} *", "1. e3 { a } { [%clk 0:01:00] } *\n"},
        {CHAPTER "[Result \"*\"] [FEN \"8/8/8/2p5/1K6/8/8/8 b\"] cxb4 *", "1... cxb4# *\n"},
        {"[Site \"https://lichess.org/study/a/b\"] {a\nb} *", "{ a\nb } *\n"},
        {CHAPTER "{a\nb} *\n[Event \"c\"] {a\nb} {c} *", "{ a\nb } *\n{ a b c } *\n"},
        {CHAPTER "1. e3 {a *\n\n[Event \"b\"] 1. c4 *",
         "game 1, line 2: a comment is not closed with }\n1. c4 *\n"},
    };
    assert_summaries(CASES, COUNT_OF(CASES));
}

TEST(a_semicolon_still_begins_a_comment) {
    static const Case CASES[] = {
        {"[Event \"a\"]" ITALIAN_TAG "1. e4 ; d4\n2. e5 *", "1. e4 { d4 } 2. e5 *\n"},
        {ITALIAN_TAG "1. e4; the usual\n2. e5 ; e6 is safer\nf6 *",
         "1. e4 { the usual } 2. e5 { e6 is safer } f6 *\n"},
        {"1. e3; b5\ne6 *", "1. e3 { b5 } 1... e6 *\n"},
    };
    assert_summaries(CASES, COUNT_OF(CASES));
}

TEST(a_broken_series_is_named_with_its_rule) {
    static const Case CASES[] = {
        {SCOTTISH_TAG "1. e4 2. d5 e6 3. Bb5+ (3. d4) 4. c6 cxb5 *",
         "1. e4 2. d5 e6 3. Bb5+ (3. d4) 4. c6 cxb5 *\n"},
        {ITALIAN_TAG "1. e4 2. d5 e6 3. Bb5+ 4. c6 *",
         "game 1, line 2: series 3, move 1 (Bb5+): a check is allowed only on move 3 of this "
         "series, even if it mates\n"},
        {ITALIAN_TAG "1. e4\n2. d5 e6 d4\n3. Nf3 Nc3 *",
         "game 1, line 3: series 2, move 3 (d4): too long, as the series has only 2 moves, and "
         "the next needs its number\n"},
        {ITALIAN_TAG "1. e4; 2. e5; Nc; 3. d4; d5 *",
         "game 1, line 2: series 2, move 2 (Nc): not a move in SAN (Nf3) or coordinates (g1f3) "
         "on a board from a1 to h8\n"},
        {ITALIAN_TAG "1. e4 2. e5 Nc6 3. Nc3 Ne2 *",
         "game 1, line 2: series 3, move 2 (Ne2): ambiguous: Nge2 or Nce2\n"},
        {ITALIAN_TAG "1. e4 2. e5 Nc6 3. Bc4 Qh5 Qf7 Ke7 *",
         "game 1, line 2: series 4, move 1 (Ke7): the game is over: White wins by checkmate\n"},
    };
    assert_summaries(CASES, COUNT_OF(CASES));
}

#define CHESS_HINT                                                                                 \
    "; the game has no Variant tag, so it is probably ordinary chess, which Tremolo does not play"
#define NEXT_GAME "\n\n[Event \"next\"]\n\n1. c4 *\n"

TEST(a_bad_game_is_located_and_the_next_is_read) {
    static const Case CASES[] = {
        {"[Event \"a\"]\r\n\r\n1. e3 b5\r\n2. a3 a6 1-0" NEXT_GAME,
         "game 1, line 4: move 2. a3: you must capture: Bxb5" CHESS_HINT "\n1. c4 *\n"},
        {"1. e3 (1. c4 O-O) b5 *\n1. c4 *",
         "game 1, line 1: move 1... O-O: there is no castling in Losing Chess" CHESS_HINT
         "\n1. c4 *\n"},
        {"1. e3 {oops b5 *" NEXT_GAME, "game 1, line 1: a comment is not closed with }\n1. c4 *\n"},
        {"1. e3 (1. c4 b5 *" NEXT_GAME,
         "game 1, line 1: a variation is not closed with )\n1. c4 *\n"},
        {"1. e3 {oops *\n[White \"b\"]\n1. c4 {} *",
         "game 1, line 1: a comment is not closed with }\n1. c4 *\n"},
        {"1. e3 {oops 1-0 [White \"b\"] 1. c4 {} *",
         "game 1, line 1: a comment is not closed with }\n1. c4 *\n"},
        {"1. e3 {oops *\n\n1. c4 {} *",
         "game 1, line 1: a comment is not closed with }\n1. c4 *\n"},
        {"1. e3 (1. c4 *\n1. c4 *", "game 1, line 1: a variation is not closed with )\n1. c4 *\n"},
        {"[Event \"a\"] [White \"b] 1. e3 * [Event \"c\"] 1. c4 *",
         "game 1, line 1: the tag White does not end with \"]\n1. c4 *\n"},
        {"[Event \"a\"][Variant \"losing\"][Variant \"Atomic\"] *" NEXT_GAME,
         "game 1, line 1: two Variant tags disagree\n1. c4 *\n"},
        {"Game: e33 b5 *" NEXT_GAME, "game 1, line 1: move 1. Game:: not a move in SAN (Nf3) or "
                                     "coordinates (g1f3) on a board from a1 to h8\n1. c4 *\n"},
        {"1. e3 ) b5 *" NEXT_GAME, "game 1, line 1: a ) closes no variation\n1. c4 *\n"},
        {"1. e3 [!] b5 *" NEXT_GAME, "game 1, line 1: a [ that begins no tag\n1. c4 *\n"},
        {"[Event \"a\"]\n[Variant \"Losers\"]\n1. e3 *" NEXT_GAME,
         "game 1, line 2: Tremolo does not play the variant \"Losers\" (it plays: losing, "
         "tremendous, italian, scottish)\n1. c4 *\n"},
        {"[Variant Atomic]\n1. e3 *" NEXT_GAME,
         "game 1, line 1: the value of the tag Variant is not in double quotes\n1. c4 *\n"},
        {"[Event \"a]\n[Site \"b\"]\n1. e3 *" NEXT_GAME,
         "game 1, line 1: the tag Event does not end with \"]\n1. c4 *\n"},
        {"\n[FEN \"8/8 w\"]\n*" NEXT_GAME,
         "game 1, line 2: bad FEN: board: Losing Chess has 8 ranks, not 2\n1. c4 *\n"},
        {"[FEN \"" SMALL_FEN "\"]\n1. Rc2 2. Kb16 3. Rc3 *" NEXT_GAME,
         "game 1, line 2: series 2 ends after 1 of its 2 moves: too short, as a series is played "
         "in full\n1. c4 *\n"},
        {"1. e5 b5 *", "game 1, line 1: move 1. e5: White has no pawn that can move to e5\n"},
    };
    assert_summaries(CASES, COUNT_OF(CASES));
}

static void assert_refused(const char *opening, const char *repeated, int times,
                           const char *closing, const char *cause) {
    char *pgn = malloc(strlen(repeated) * (size_t)times + 200);
    char *end = stpcpy(pgn, opening);
    for (int i = 0; i < times; i++) {
        end = stpcpy(end, repeated);
    }
    stpcpy(stpcpy(end, closing), NEXT_GAME);
    char *summary = summarise(pgn, pgn_read_span);
    assert_contains(summary, cause);
    assert_contains(summary, "\n1. c4 *\n");
    free(summary);
    free(pgn);
}

TEST(input_past_a_limit_is_refused) {
    assert_refused("1. e3 ", "(1. e3 ", MAX_NESTING + 1, "", "nested more than");
    assert_refused("1. e3 {", "x", MAX_COMMENT + 1, "} *", "comment is longer than");
    assert_refused("[Event \"", "x", MAX_TAG + 1, "\"]\n*", "longer than 4096");
    assert_refused("[Event \"a\"]\n", "[Note \"b\"]\n", MAX_TAGS, "*", "at most 256 tags");
    assert_refused("1. e3 ", "$1 ", MAX_NAGS + 1, "*", "at most 8 NAGs");
    assert_refused("1. e3 ", "x", 100000, " *", "not a move");
}

static void grow_line(Game *game, NodeId node, Position position, int length, Random *random) {
    static const char *const COMMENTS[] = {"[Event \"x\"] % y", "caf\xe9 ; (", "a } b", "1-0"};
    for (MoveList moves = moves_of(&position); length > 0 && moves.count > 0; length--) {
        NodeId parent = node;
        Move move = moves.moves[random_below(random, moves.count)];
        ASSERT_SUCCEEDS(game_add_move(game, parent, move, &node, &error));
        GameNode *added = &game->nodes[node];
        added->clock_ms = random_below(random, 3) ? NO_CLOCK : random_below(random, 9000000);
        added->nags[0] = (uint8_t)random_below(random, 256);
        added->nag_count = random_below(random, 5) == 0;
        int comment = random_below(random, 3 * COUNT_OF(COMMENTS));
        if (comment < COUNT_OF(COMMENTS)) {
            ASSERT_SUCCEEDS(
                game_append_text(game, &added->comment, word_of(COMMENTS[comment]), &error));
        }
        if (random_below(random, 6) == 0) {
            grow_line(game, parent, position, length / 3, random);
        }
        position.rules->play(&position, move);
        moves = moves_of(&position);
    }
}

static void assert_same_tree(const Game *a, NodeId in_a, const Game *b, NodeId in_b) {
    const GameNode *x = &a->nodes[in_a];
    const GameNode *y = &b->nodes[in_b];
    assert_true(move_equals(x->move, y->move));
    assert_int_equal(x->clock_ms, y->clock_ms);
    assert_int_equal(x->nag_count, y->nag_count);
    assert_true(x->nag_count == 0 || x->nags[0] == y->nags[0]);
    assert_string_equal(game_text(a, x->comment), game_text(b, y->comment));
    for (in_a = x->first_child, in_b = y->first_child; in_a != NO_NODE || in_b != NO_NODE;
         in_a = a->nodes[in_a].next_sibling, in_b = b->nodes[in_b].next_sibling) {
        assert_true(in_a != NO_NODE && in_b != NO_NODE);
        assert_same_tree(a, in_a, b, in_b);
    }
}

static void assert_round_trip(const Game *game, Game *read) {
    char *pgn;
    ASSERT_SUCCEEDS(pgn = pgn_to_string(game, &error));
    PgnReader *reader = pgn_reader_new(pgn_read_span, &SPAN_OF_STRING(pgn), (PgnDefaults){0});
    ASSERT_SUCCEEDS(pgn_read_game(reader, read, &error) == PGN_GAME);
    assert_same_tree(game, ROOT_NODE, read, ROOT_NODE);
    assert_int_equal(position_key(&read->main_line.position),
                     position_key(&game->main_line.position));
    Result result;
    ASSERT_SUCCEEDS(game_written_result(game, &result, &error));
    assert_int_equal(read->declared, result);
    assert_int_equal(history_has_ten_series(&read->main_line),
                     history_has_ten_series(&game->main_line));
    assert_string_equal(game_tag(read, "White"), game_tag(game, "White"));
    assert_int_equal(pgn_read_game(reader, read, &(Error){""}), PGN_FINISHED);
    pgn_reader_free(reader);
    free(pgn);
}

TEST(random_annotated_games_round_trip) {
    Random random = {8};
    Game game = {0};
    Game read = {0};
    for (int i = 0; i < 400; i++) {
        Position start = random_start(VARIANTS[i % 4], i / 4, &random);
        ASSERT_SUCCEEDS(game_start(&game, &start, &error) &&
                        game_set_tag(&game, "White", "\"] [FEN \"\\ M\xfcller \\", &error));
        if (i % 5 == 0) {
            ASSERT_SUCCEEDS(game_set_tag(&game, "Orientation", "white", &error));
        }
        game.declared = (Result)random_below(&random, 4);
        game.main_line.ten_series =
            start.rules->has_series ? (TenSeries)(i % 3) : TEN_SERIES_AS_VARIANT;
        grow_line(&game, ROOT_NODE, start, 40, &random);
        assert_round_trip(&game, &read);
    }
    game_free(&game);
    game_free(&read);
}

TEST(mangled_text_is_read_to_its_end) {
    static const char ORIGINAL[] = "[Event \"a\"]\n[FEN \"8/P7/8/7p/8/8/8/8 w\"]\n\n{x} 1. a8=K $1 "
                                   "{[%clk 0:01:00]} (1. a8=Q h4 ; y\n) 1... h4 1-0" NEXT_GAME;
    static const char NOISE[] = "[]{}()\"\\;%$.*\n\r 019aK\xe2\xc2\xef";
    Random random = {9};
    for (int i = 0; i < 3000; i++) {
        char pgn[sizeof ORIGINAL];
        memcpy(pgn, ORIGINAL, sizeof pgn);
        for (int changes = 1 + i % 6; changes > 0; changes--) {
            pgn[random_below(&random, sizeof pgn - 1)] = NOISE[random_below(&random, sizeof NOISE)];
        }
        char *whole = summarise(pgn, pgn_read_span);
        char *trickled = summarise(pgn, trickle);
        assert_string_equal(whole, trickled);
        free(whole);
        free(trickled);
    }
}

TEST(moves_that_are_taken_back_do_not_count_against_the_limit) {
    Position start = position_of("8/8/8/3k4/8/8/8/K7 w - - 0 1");
    Move move = moves_of(&start).moves[0];
    Game game = {0};
    ASSERT_SUCCEEDS(game_start(&game, &start, &error));
    for (int i = 0; i <= MAX_GAME_MOVES; i++) {
        game_truncate(&game, 0);
        ASSERT_SUCCEEDS(game_play(&game, move, &error));
    }
    assert_int_equal(game.main_line.count, 1);
    assert_int_equal(game.nodes[ROOT_NODE].first_child, game.end);
    game_free(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_read_like_the_clean_one),
        cmocka_unit_test(annotations_are_kept),
        cmocka_unit_test(typed_games_read_like_the_clean_one),
        cmocka_unit_test(a_chapter_keeps_the_layout_of_its_comments),
        cmocka_unit_test(a_semicolon_still_begins_a_comment),
        cmocka_unit_test(a_broken_series_is_named_with_its_rule),
        cmocka_unit_test(a_bad_game_is_located_and_the_next_is_read),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(moves_that_are_taken_back_do_not_count_against_the_limit),
        cmocka_unit_test(random_annotated_games_round_trip),
        cmocka_unit_test(mangled_text_is_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
