#include "engine/chances.h"
#include "engine/engine.h"
#include "engine/timing.h"
#include "notation/fen.h"
#include "rules/variants.h"
#include "series/solve/referee.h"
#include "study/puzzle.h"
#include "support/support.h"

static Engine *engine;
static Stop stop;

static int open_engine(void **state) {
    (void)state;
    stop_reset(&stop);
    engine = engine_new(&(Error){""});
    return engine == NULL;
}

static int close_engine(void **state) {
    (void)state;
    engine_free(engine);
    return 0;
}

static const SearchReport *search(const History *history, SearchRequest request, int level) {
    request.history = history;
    request.stop = &stop;
    request.lines = max_int(request.lines, 1);
    const SearchReport *report;
    ASSERT_SUCCEEDS(report =
                        engine_search(engine, &(EngineTask){request, .hash_mb = 1, level}, &error));
    if (!report) {
        abort(); // the analyser cannot see that a failed test ends
    }
    return report;
}

// Plays a turn under the eyes of the reference, which also checks that the turn is whole.
static void play_turn(History *history, const SearchLine *line) {
    const RefGame *reference = ref_game_for(history->start.rules);
    RefState slow = ref_state_of(&history->position);
    bool is_white = slow.is_white_to_move;
    for (int i = 0; i < line->turn_length; i++) {
        MoveList legal;
        reference->moves(&slow, &legal);
        assert_true(slow.is_white_to_move == is_white && move_list_has(&legal, line->moves[i]));
        slow = reference->play(&slow, line->moves[i]);
        ASSERT_SUCCEEDS(history_play(history, line->moves[i], &error));
    }
    assert_true(slow.is_white_to_move != is_white ||
                reference->outcome(&slow).result == RESULT_DRAW);
}

static Result play_random_mover(const Rules *rules, Color engine_color, Random *random) {
    History history = history_of(fen_start_position(rules), "");
    Outcome outcome = {RESULT_NONE};
    while (outcome.result == RESULT_NONE) {
        if (history.position.side == engine_color) {
            play_turn(&history,
                      search(&history, (SearchRequest){.nodes = 20000}, MAX_LEVEL)->lines);
        } else {
            MoveList moves = moves_of(&history.position);
            ASSERT_SUCCEEDS(
                history_play(&history, moves.moves[random_below(random, moves.count)], &error));
        }
        ASSERT_SUCCEEDS(referee_outcome(&history, &outcome, &error));
    }
    history_free(&history);
    return outcome.result;
}

TEST(both_engines_beat_a_random_mover) {
    Random random = {10};
    for (int game = 0; game < 14; game++) {
        const Rules *rules = VARIANTS[max_int(0, game / 2 - 3)];
        assert_int_equal(play_random_mover(rules, (Color)(game % 2), &random),
                         win_for((Color)(game % 2)));
    }
}

TEST(any_setup_gets_a_legal_turn_at_any_level_and_budget) {
    Random random = {11};
    for (int i = 0; i < CASES(800); i++) {
        const Rules *rules = VARIANTS[i % 4];
        History history = history_of(random_start(rules, i / 4, &random), "");
        SearchRequest request = {.nodes = UINT64_C(1) << random_below(&random, 13),
                                 .threads = 1 + i % 5 / 4,
                                 .lines = 1 + i % 3};
        const SearchReport *report =
            search(&history, request, 1 + random_below(&random, MAX_LEVEL));
        assert_int_equal(report->line_count > 0, moves_of(&history.position).count > 0);
        for (int line = 0; line < report->line_count; line++) {
            history_truncate(&history, 0);
            play_turn(&history, &report->lines[line]);
            if (rules->has_series) {
                bool has_mated =
                    outcome_of(&history.position).result == win_for(history.start.side);
                assert_true(has_mated || report->lines[line].mate == 0);
            }
        }
        history_free(&history);
    }
}

TEST(a_stopped_search_still_gives_the_longest_series_whole) {
    History history = history_of(position_with("Ka1 Nb1 Nb2 kp16 rh9", "w - - 0 999"), "");
    stop.requested = true;
    const SearchReport *report = search(&history, (SearchRequest){0}, MAX_LEVEL);
    stop_reset(&stop);
    assert_int_equal(report->lines[0].turn_length, MAX_SERIES);
    play_turn(&history, report->lines);
    history_free(&history);
}

// Only the a-pawn can move. In the longer series it runs into stalemate.
TEST(an_only_series_costs_no_time_on_the_clock) {
    for (int series = 2; series <= 3; series++) {
        History history =
            history_of(position_in(&SCOTTISH_RULES, "7k/8/p7/8/8/P7/2q5/K7 w - - 0 1"), "");
        history.position.number = series;
        SearchRequest request = {.history = &history, .lines = 1, .nodes = 100000, .stop = &stop};
        const SearchReport *report;
        ASSERT_SUCCEEDS(report = engine_search(
                            engine, &(EngineTask){request, .hash_mb = 1, MAX_LEVEL, true}, &error));
        assert_int_equal(report->depth, 1);
        assert_int_equal(report->lines[0].turn_length, 2);
        history_free(&history);
    }
}

// By plain minimax: whether the side to move wins within `plies`, or with `wins` false, loses.
static bool is_forced(const RefState *slow, int plies, bool wins) {
    MoveList moves;
    REF_LOSING.moves(slow, &moves);
    if (moves.count == 0 || plies == 0) {
        return moves.count == 0 && wins;
    }
    for (int i = 0; i < moves.count; i++) {
        RefState next = REF_LOSING.play(slow, moves.moves[i]);
        if (is_forced(&next, plies - 1, !wins) == wins) {
            return wins;
        }
    }
    return !wins;
}

TEST(short_losing_wins_agree_with_minimax) {
    Random random = {12};
    int wins = 0;
    for (int i = 0; i < 150; i++) {
        History history = history_of(random_setup(&LOSING_RULES, "PNRKpnrk", 4, 5, &random), "");
        RefState slow = ref_state_of(&history.position);
        const SearchReport *report = search(&history, (SearchRequest){.depth = 8}, MAX_LEVEL);
        if (report->line_count > 0) {
            bool is_quick_win = report->lines[0].score >= MATE_SCORE - 4;
            assert_int_equal(is_quick_win, is_forced(&slow, 4, true));
            wins += is_quick_win;
        }
        history_free(&history);
    }
    assert_true(wins > 10);
}

TEST(a_search_that_is_broken_off_keeps_its_lines_in_order_and_its_losses_true) {
    Random random = {13};
    int losses = 0;
    for (int i = 0; i < CASES(3000); i++) {
        History history = history_of(random_setup(&LOSING_RULES, "PNRQpnrq", 4, 5, &random), "");
        SearchRequest request = {.nodes = 1 + random_below(&random, 60), .lines = 1 + i % 2 * 2};
        const SearchReport *report = search(&history, request, MAX_LEVEL);
        for (int line = 1; line < report->line_count; line++) {
            assert_true(report->lines[line - 1].score >= report->lines[line].score);
        }
        // A line's length holds for its own move. Another may hold out a little longer.
        if (report->line_count > 0 && report->lines[0].score <= 3 - MATE_SCORE) {
            RefState slow = ref_state_of(&history.position);
            assert_true(is_forced(&slow, 7, false));
            losses++;
        }
        history_free(&history);
    }
    assert_true(losses > CASES(50));
}

// Each search is broken off a little later than the last, so some end just as a move is refuted.
// The score of the move that replaces it is then a guess, with no line behind it.
TEST(a_search_that_is_broken_off_never_despairs_of_a_level_position) {
    enum { MOST_NODES = 1500, LEVEL = 300, HOPELESS = -3999 };
    Random random = {14};
    int level_searches = 0;
    for (int i = 0; i < CASES(60); i++) {
        History history =
            history_of(random_setup(&LOSING_RULES, "PPPNRKpppnrk", 14, 8, &random), "");
        int last_score = HOPELESS;
        int last_depth = 0;
        for (uint64_t nodes = 10; nodes <= MOST_NODES; nodes += 11) {
            engine_forget(engine);
            const SearchReport *report =
                search(&history, (SearchRequest){.nodes = nodes}, MAX_LEVEL);
            const SearchLine *line = report->lines;
            if (abs(last_score) < LEVEL && report->depth > 0) {
                assert_true(line->score > HOPELESS || line->mate < 0 || line->length > 1);
                level_searches++;
            }
            last_score = report->depth == last_depth ? last_score : line->score;
            last_depth = report->depth;
        }
        history_free(&history);
    }
    assert_true(level_searches > CASES(60));
}

TEST(the_chances_add_up_to_the_expected_points_and_grow_with_the_score) {
    Random random = {15};
    for (int men = 2; men <= 32; men++) {
        Position position = random_setup(&LOSING_RULES, "Kk", men, 8, &random);
        WdlEstimate last = {0, 0, 1000};
        for (int score = -MATE_SCORE; score <= MATE_SCORE; score += 25) {
            WdlEstimate chances;
            assert_true(chances_estimate(&position, &(SearchLine){.score = score}, &chances));
            assert_int_equal(chances.win + chances.draw + chances.loss, 1000);
            assert_true(chances.win >= last.win && chances.draw >= 0 && chances.loss <= last.loss);
            assert_float_equal(chances.win + chances.draw / 2.0,
                               1000 * chances_expected(&LOSING_RULES, score), 1.5);
            last = chances;
        }
        assert_int_equal(last.win, 1000);
    }
}

TEST(the_score_of_an_estimate_keeps_its_sign_and_order_and_gives_it_back) {
    for (int men = 2; men <= 32; men++) {
        double last = 0;
        for (int tenths = 1; tenths <= 200; tenths++) {
            double estimate = tenths / 10.0;
            double score = wdl_model_score(&LOSING_WDL_MODEL, men, estimate);
            assert_true(score > last);
            assert_float_equal(wdl_model_score(&LOSING_WDL_MODEL, men, -estimate), -score, 0);
            assert_float_equal(wdl_model_estimate(&LOSING_WDL_MODEL, men, -score), -estimate, 1e-4);
            last = score;
        }
    }
}

static int mate_from_scratch(const History *history, uint64_t nodes) {
    engine_forget(engine);
    return search(history, (SearchRequest){.nodes = nodes}, MAX_LEVEL)->lines[0].mate;
}

static uint64_t fewest_nodes_to_announce(const History *history) {
    uint64_t too_few = 0;
    uint64_t enough = 1 << 17;
    while (enough - too_few > 1) {
        uint64_t nodes = (too_few + enough) / 2;
        *(mate_from_scratch(history, nodes) > 0 ? &enough : &too_few) = nodes;
    }
    return enough;
}

TEST(a_win_that_is_proved_with_the_last_node_is_converted_with_one_node_a_move) {
    Random random = {14};
    const char *const openings[] = {"e4", "d4", "d3"};
    for (int i = 0; i < COUNT_OF(openings); i++) {
        History history = history_of(fen_start_position(&LOSING_RULES), openings[i]);
        uint64_t nodes = fewest_nodes_to_announce(&history);
        int promised = mate_from_scratch(&history, nodes);
        assert_true(promised > 10);
        engine_forget(engine);
        for (; moves_of(&history.position).count > 0; nodes = 1) {
            SearchLine line =
                search(&history, (SearchRequest){.nodes = nodes}, MAX_LEVEL)->lines[0];
            bool has_choice = moves_of(&history.position).count > 1;
            assert_true(!has_choice || (line.mate > 0 && line.mate <= promised));
            promised--;
            play_turn(&history, &line);
            MoveList defences = moves_of(&history.position);
            assert_true(defences.count > 0);
            ASSERT_SUCCEEDS(history_play(
                &history, defences.moves[random_below(&random, defences.count)], &error));
        }
        history_free(&history);
    }
}

TEST(the_fifty_move_rule_spoils_a_slow_win) {
    History fresh = history_of(position_of("8/8/8/8/3k4/8/8/2R5 w - - 0 1"), "");
    History late = history_of(position_of("8/8/8/8/3k4/8/8/2R5 w - - 99 1"), "");
    assert_int_equal(search(&fresh, (SearchRequest){.depth = 4}, MAX_LEVEL)->lines[0].mate, 1);
    assert_int_equal(search(&late, (SearchRequest){.depth = 4}, MAX_LEVEL)->lines[0].score, 0);
}

TEST(the_series_engine_mates_unless_its_level_is_low) {
    // The king must first cross the board.
    History history = history_of(position_with("Kh6 Nb1 Rc2 kh16", "w - - 0 13"), "");
    assert_int_equal(search(&history, (SearchRequest){0}, 1)->lines[0].mate, 0);
    const SearchReport *report = search(&history, (SearchRequest){.nodes = 200000}, MAX_LEVEL);
    assert_int_equal(report->lines[0].mate, 1);
    play_turn(&history, report->lines);
    assert_int_equal(outcome_of(&history.position).result, RESULT_WHITE_WINS);
    history_free(&history);
}

static bool can_mate(const Position *position, Color side) {
    if (position->side != side) {
        return outcome_of(position).result == win_for(side);
    }
    MoveList moves = moves_of(position);
    for (int i = 0; i < moves.count; i++) {
        Position next = *position;
        next.rules->play(&next, moves.moves[i]);
        if (can_mate(&next, side)) {
            return true;
        }
    }
    return false;
}

static bool allows_mate(Position position, Move move) {
    position.rules->play(&position, move);
    return can_mate(&position, position.side);
}

// In each position most moves allow a mate in two, and a few do not.
TEST(the_series_engine_avoids_a_mate_that_it_sees) {
    Random random = {14};
    for (int tested = 0; tested < 5;) {
        Position start = random_setup(&TREMENDOUS_RULES, "NBRbrq", 5, 5, &random);
        start.number = 1;
        MoveList moves = moves_of(&start);
        int safe = 0;
        for (int i = 0; i < moves.count && 3 * safe < moves.count; i++) {
            safe += !allows_mate(start, moves.moves[i]);
        }
        if (safe > 0 && 3 * safe < moves.count) {
            History history = history_of(start, "");
            const SearchReport *report = search(&history, (SearchRequest){.depth = 7}, MAX_LEVEL);
            assert_false(allows_mate(start, report->lines[0].moves[0]));
            tested++;
        }
    }
}

// White's quiet move is the ninth series, and Black's hopeless side needs only one more.
TEST(the_series_engine_foresees_a_draw_by_ten_series) {
    const char *fields[] = {"w - - 0 1", "w - - 8 1"};
    int scores[2];
    for (int i = 0; i < 2; i++) {
        History history = history_of(position_with("Kh1 Ra3 Rb3 Bc3 Bd3 kh12 no16", fields[i]), "");
        history.ten_series = TEN_SERIES_ON;
        MoveList quiet = {1, {move_of(square_at(7, 0), square_at(8, 0), NO_ROLE)}};
        SearchRequest request = {.nodes = 20000, .first_moves = &quiet};
        scores[i] = search(&history, request, MAX_LEVEL)->lines[0].score;
    }
    assert_true(scores[0] > 100 && scores[1] < scores[0] * 3 / 4);
}

TEST(the_series_engine_announces_and_plays_a_mate_over_two_series) {
    History history =
        history_of(position_in(&ITALIAN_RULES, "8/R2p1k1p/4p2P/8/6P1/5K2/P7/6N1 b - - 0 10"), "");
    const SearchReport *report = search(&history, (SearchRequest){.nodes = 3000000}, MAX_LEVEL);
    assert_int_equal(report->lines[0].mate, 2);
    play_turn(&history, report->lines);
    for (int turn = 0; turn < 2; turn++) {
        play_turn(&history, search(&history, (SearchRequest){.nodes = 20000}, MAX_LEVEL)->lines);
    }
    assert_int_equal(outcome_of(&history.position).result, RESULT_BLACK_WINS);
    history_free(&history);
}

// One node is too few to find the mate, so it must have been kept from Black's search.
TEST(the_series_engine_remembers_a_mate_until_it_forgets) {
    Position start = position_in(
        &ITALIAN_RULES, "rn1qkbnr/1pp1p1pp/p4p2/3p4/8/P1P1P2b/RP1P1PPP/1NBQKBNR b Kkq - 0 4");
    start.played = 3;
    History history = history_of(start, "");
    MoveList careless = {1, {move_of(square_at(0, 5), square_at(0, 4), NO_ROLE)}};
    SearchRequest request = {.nodes = 20000, .first_moves = &careless};
    play_turn(&history, search(&history, request, MAX_LEVEL)->lines);
    assert_int_equal(search(&history, (SearchRequest){.nodes = 1}, MAX_LEVEL)->lines[0].mate, 1);
    engine_forget(engine);
    assert_int_equal(search(&history, (SearchRequest){.nodes = 1}, MAX_LEVEL)->lines[0].mate, 0);
    history_free(&history);
}

// At depth 1 a move's score is the same in every search.
TEST(an_opening_varies_only_among_moves_that_are_nearly_best) {
    enum { DOCUMENTED_MARGIN = 30 };
    History history = history_of(fen_start_position(&LOSING_RULES), "g2g3");
    SearchRequest request = {&history, .lines = 1, .depth = 1, .stop = &stop};
    engine_forget(engine);
    SearchLine best = search(&history, request, MAX_LEVEL)->lines[0];
    int others = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        engine_forget(engine);
        EngineTask task = {request, .hash_mb = 1, MAX_LEVEL, .varies_opening = true, seed};
        const SearchReport *report;
        ASSERT_SUCCEEDS(report = engine_search(engine, &task, &error));
        assert_in_range(best.score - report->lines[0].score, 0, DOCUMENTED_MARGIN);
        others += !move_equals(report->lines[0].moves[0], best.moves[0]);
    }
    assert_in_range(others, 1, 49);
    history_free(&history);
}

TEST(a_turn_never_gets_more_time_than_there_is) {
    Random random = {13};
    for (int i = 0; i < 1000; i++) {
        PlayerClock clock = {.remaining = random_below(&random, 1 << (i % 30)),
                             .increment = random_below(&random, 5 * SECOND),
                             .turns_to_go = i % 3,
                             .overhead = random_below(&random, 100 * MILLISECOND)};
        Stop limits;
        stop_reset(&limits);
        timing_share_clock(&limits, 0, &clock, i % 2 ? &LOSING_RULES : &TREMENDOUS_RULES);
        assert_in_range(limits.deadline, 0, max_int64(clock.remaining - clock.overhead, 0));
    }
}

TEST(a_variant_that_declares_nothing_is_refused_clearly) {
    Rules undeclared = LOSING_RULES;
    undeclared.title = "Bare Chess";
    Position start = fen_start_position(&undeclared);
    History history = {0};
    history_start(&history, &start);
    Error cause;
    EngineTask task = {.request = {.history = &history, .lines = 1}, .level = MAX_LEVEL};
    assert_null(engine_search(engine, &task, &cause));
    assert_string_equal(cause.message, "there is no engine for Bare Chess");
    assert_false(miner_take_game(&(Miner){.per_grade = 1}, &history, &cause));
    assert_string_equal(cause.message, "there are no puzzles for Bare Chess");
}

static void a_hash_beyond_the_address_space_is_refused_before_any_search(void **state) {
    (void)state;
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        Error cause;
        assert_false(engine_prepare(engine, *rules, 1 << 30, &cause));
        assert_string_equal(cause.message, "cannot allocate 1073741824 MB of hash");
        assert_true(engine_prepare(engine, *rules, 1, &cause));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_engines_beat_a_random_mover),
        cmocka_unit_test(any_setup_gets_a_legal_turn_at_any_level_and_budget),
        cmocka_unit_test(a_stopped_search_still_gives_the_longest_series_whole),
        cmocka_unit_test(an_only_series_costs_no_time_on_the_clock),
        cmocka_unit_test(short_losing_wins_agree_with_minimax),
        cmocka_unit_test(a_search_that_is_broken_off_keeps_its_lines_in_order_and_its_losses_true),
        cmocka_unit_test(a_search_that_is_broken_off_never_despairs_of_a_level_position),
        cmocka_unit_test(the_chances_add_up_to_the_expected_points_and_grow_with_the_score),
        cmocka_unit_test(the_score_of_an_estimate_keeps_its_sign_and_order_and_gives_it_back),
        cmocka_unit_test(a_win_that_is_proved_with_the_last_node_is_converted_with_one_node_a_move),
        cmocka_unit_test(the_fifty_move_rule_spoils_a_slow_win),
        cmocka_unit_test(the_series_engine_mates_unless_its_level_is_low),
        cmocka_unit_test(the_series_engine_avoids_a_mate_that_it_sees),
        cmocka_unit_test(the_series_engine_foresees_a_draw_by_ten_series),
        cmocka_unit_test(the_series_engine_announces_and_plays_a_mate_over_two_series),
        cmocka_unit_test(the_series_engine_remembers_a_mate_until_it_forgets),
        cmocka_unit_test(an_opening_varies_only_among_moves_that_are_nearly_best),
        cmocka_unit_test(a_turn_never_gets_more_time_than_there_is),
        cmocka_unit_test(a_variant_that_declares_nothing_is_refused_clearly),
        cmocka_unit_test(a_hash_beyond_the_address_space_is_refused_before_any_search),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
