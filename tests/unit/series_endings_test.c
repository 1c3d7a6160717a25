// The exact endings of the series games, against a plain search on the reference rules.
#include "engine/engine.h"
#include "support/series_search.h"

static Stop stop;

static SeriesValue solve_within(Position position, TenSeries ten_series, uint64_t nodes) {
    return solve_series_position(position, ten_series, (SeriesSolveRequest){.nodes = nodes});
}

static SeriesValue solve(Position position) {
    return solve_within(position, TEN_SERIES_OFF, 0);
}

static Color attacker_of(const Position *position) {
    RefState slow = ref_state_of(position);
    return ref_count(&slow, "PNBRQ", -1) > 0 ? WHITE : BLACK;
}

// Compares the value, and what the line keeps of it, as far as `depth`. Returns the series to mate.
static int compare(Position position, int depth) {
    SeriesValue value = solve(position);
    bool attacks = position.side == attacker_of(&position);
    Verdict decisive = attacks ? VERDICT_WIN : VERDICT_LOSS;
    assert_int_equal(value.verdict, value.wins_in ? decisive : VERDICT_DRAW);
    assert_true(value.is_shortest == (value.wins_in > 0));
    assert_series_value(&position, false, &value, depth);
    return value.wins_in;
}

// An unfinished ending of so many men beside the kings, near a corner.
static Position random_ending(const Rules *rules, const char *letters, int men, int max_series,
                              Random *random) {
    for (;;) {
        Position position = random_setup(rules, letters, men, 4 + random_below(random, 2), random);
        position.number = 1 + random_below(random, max_series);
        position.played = random_below(random, position.number);
        if (position_count_men(&position) == 2 + men && !rules->is_dead(&position) &&
            rules->validate(&position, &(Error){""}) &&
            outcome_of(&position).result == RESULT_NONE) {
            return position;
        }
    }
}

typedef struct RandomEndings {
    const Rules *rules;
    const char *letters;
    int men;
    int max_series;
    int count;
} RandomEndings;

TEST(random_endings_agree_with_exhaustive_search) {
    static const RandomEndings KINDS[] = {
        {&ITALIAN_RULES, "qrp", 1, 4, 60}, {&SCOTTISH_RULES, "QRP", 1, 4, 60},
        {&ITALIAN_RULES, "QR", 2, 2, 9},   {&SCOTTISH_RULES, "qbn", 2, 2, 12},
        {&TREMENDOUS_RULES, "Q", 1, 1, 3},
    };
    Random random = {1};
    int wins = 0;
    for (const RandomEndings *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        for (int i = 0; i < CASES(kind->count); i++) {
            int series = compare(
                random_ending(kind->rules, kind->letters, kind->men, kind->max_series, &random), 1);
            wins += series == 1;
        }
    }
    assert_true(wins > 0);
}

TEST(mates_in_two_series_agree_with_exhaustive_search) {
    assert_int_equal(compare(position_in(&ITALIAN_RULES, "8/8/8/8/3K4/7Q/8/k7 w - - 0 1"), 2), 2);
    assert_int_equal(compare(position_in(&SCOTTISH_RULES, "K7/8/8/1k6/8/8/7p/8 b - - 0 1"), 2), 2);
}

static bool mates_at_once(const Rules *rules, const char *fen) {
    return compare(position_in(rules, fen), 1) == 1;
}

TEST(castling_needs_its_right) {
    assert_true(mates_at_once(&ITALIAN_RULES, "8/8/8/8/8/8/7R/k3K2R w K - 0 1"));
    assert_false(mates_at_once(&ITALIAN_RULES, "8/8/8/8/8/8/7R/k3K2R w - - 0 1"));
    assert_true(mates_at_once(&SCOTTISH_RULES, "r3k2K/r7/8/8/8/8/8/8 b q - 0 2 1"));
}

TEST(a_pawn_may_have_to_underpromote) {
    // A queen on c8 would stalemate.
    SeriesValue value = solve(position_in(&ITALIAN_RULES, "8/k1P5/2K5/8/8/8/8/8 w - - 0 1"));
    assert_true(value.wins_in == 3 && value.line.moves[0].promotion == ROOK);
}

TEST(the_lone_king_escapes_by_capture_or_stalemate) {
    Position capture = position_in(&ITALIAN_RULES, "8/8/8/8/3k4/8/6R1/K7 b - - 0 4");
    assert_int_equal(solve(capture).verdict, VERDICT_DRAW);
    // The only escape from the check leaves no second move.
    Position stalemate = position_in(&SCOTTISH_RULES, "1k6/8/1QK5/8/8/8/8/8 b - - 0 2");
    SeriesValue value = solve(stalemate);
    assert_true(value.verdict == VERDICT_DRAW && value.line.length == 1);
    compare(stalemate, 1);
}

TEST(a_win_outlasts_ten_series_but_not_the_series_limit) {
    Position position = position_in(&ITALIAN_RULES, "6Q1/8/8/8/5K2/8/1k6/8 w - - 7 9");
    assert_int_equal(solve_within(position, TEN_SERIES_ON, 0).wins_in, 2);
    position.clock = 2 * TEN_SERIES;
    assert_int_equal(solve_within(position, TEN_SERIES_ON, 0).wins_in, 2);
    position.number = MAX_SERIES - 2;
    assert_int_equal(solve(position).wins_in, 2);
    position.number = MAX_SERIES;
    assert_int_equal(solve(position).verdict, VERDICT_DRAW);
}

TEST(running_out_of_nodes_proves_nothing) {
    Position position = position_in(&ITALIAN_RULES, "8/8/8/4k3/8/1Q6/7K/8 w - - 0 9");
    int unknown = 0;
    for (uint64_t nodes = 1; nodes < 20000; nodes += 1 + nodes / 2) {
        SeriesValue value = solve_within(position, TEN_SERIES_OFF, nodes);
        unknown += value.verdict == VERDICT_UNKNOWN;
        assert_true(value.verdict == VERDICT_UNKNOWN ? value.line.length == 0 : value.wins_in == 4);
    }
    assert_in_range(unknown, 1, 21);
}

// Lets one engine play both sides. Returns the winner's series to mate, or 0 after `max_series`.
// Each announced distance must be the one that the game then takes.
static int play_out(Position start, uint64_t nodes, int max_series) {
    History history = history_of(start, "");
    history.ten_series = TEN_SERIES_OFF;
    Engine *engine = engine_new(&(Error){""});
    EngineTask task = {{&history, .lines = 1, .nodes = nodes, .stop = &stop},
                       .hash_mb = DEFAULT_HASH_MB,
                       .level = MAX_LEVEL};
    stop_reset(&stop);
    int last_series = 0;
    while (outcome_of(&history.position).result == RESULT_NONE &&
           history.position.number < start.number + 2 * max_series) {
        const SearchReport *report = engine_search(engine, &task, &(Error){""});
        if (!report) {
            break;
        }
        const SearchLine *line = report->lines;
        int announced = history.position.number + 2 * abs(line->mate) - (line->mate > 0 ? 2 : 1);
        assert_true(line->mate ? !last_series || announced == last_series : !last_series || nodes);
        last_series = line->mate && !nodes ? announced : last_series;
        ref_play_series(&history.position, line->moves, line->turn_length);
        for (int i = 0; i < line->turn_length; i++) {
            ASSERT_SUCCEEDS(history_play(&history, line->moves[i], &error));
        }
    }
    bool is_won = outcome_of(&history.position).result == win_for(start.side);
    int series = (history.position.number - start.number + 1) / 2;
    engine_free(engine);
    history_free(&history);
    return is_won ? series : 0;
}

TEST(the_engine_converts_and_defends_in_the_announced_series) {
    const Position starts[] = {
        position_in(&ITALIAN_RULES, "8/8/8/4k3/8/1Q6/7K/8 w - - 0 9"),
        position_in(&SCOTTISH_RULES, "8/8/8/4K3/8/8/1p6/k7 b - - 0 6 2"),
        position_in(&ITALIAN_RULES, "8/8/8/4k3/8/1Q6/7K/8 w - - 0 991"),
        position_with("Kf9 Qd3 kn12", "w - - 0 41"),
    };
    for (int i = 0; i < CASES(COUNT_OF(starts)); i++) {
        int series = solve(starts[i]).wins_in;
        assert_true(series > 1);
        assert_int_equal(play_out(starts[i], 0, series), series);
    }
}

TEST(a_hurried_engine_gets_there_over_its_next_series) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // too slow
#endif
    assert_true(play_out(position_with("Kf6 Qn7 ki8", "w - - 0 15"), 60000, 14) > 0);
}

// The score and the end of the series that a new engine chooses in its last of several searches.
static int search_repeatedly(Position *position, uint64_t nodes, int searches) {
    History history = history_of(*position, "");
    Engine *engine = engine_new(&(Error){""});
    EngineTask task = {{&history, .lines = 1, .nodes = nodes, .stop = &stop},
                       .hash_mb = DEFAULT_HASH_MB,
                       .level = MAX_LEVEL};
    stop_reset(&stop);
    int score = 0;
    for (int i = 0; i < searches; i++) {
        const SearchReport *report = engine_search(engine, &task, &(Error){""});
        assert_non_null(report);
        if (report) {
            score = report->lines->score;
            *position =
                position_after(history.position, report->lines->moves, report->lines->turn_length);
        }
    }
    engine_free(engine);
    history_free(&history);
    return score;
}

// The nodes run out in the search with underpromotion, while taking the bishop still looks safe.
TEST(a_search_that_is_cut_short_keeps_the_toughest_defence) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // too slow
#endif
    Position position = position_in(&ITALIAN_RULES, "8/4B3/P2k4/8/8/8/8/1K6 b - - 0 2");
    search_repeatedly(&position, 600000, 1);
    assert_int_equal(position_count_men(&position), 4);
}

TEST(scores_against_and_for_a_lone_king_show_who_is_winning) {
    Position pawns = position_in(&ITALIAN_RULES, "4k3/8/8/8/8/8/P1P2P1P/4K3 w - - 0 1");
    assert_true(search_repeatedly(&pawns, 5000, 1) > 500);
    Position lost = position_in(&SCOTTISH_RULES, "7k/8/8/8/8/8/PPP5/KQRR4 b - - 0 4");
    assert_true(search_repeatedly(&lost, 20000, 2) < ALLOWS_MATE_SCORE + MATE_RANGE);
}

TEST(more_men_confine_the_king_and_mate) {
    assert_true(play_out(position_with("Ka1 Qb1 Rc1 ki9", "w - - 0 3"), 30000, 6) > 0);
    assert_true(play_out(position_with("kp16 ra15 rb16 Kh8", "b - - 0 4"), 30000, 6) > 0);
    Position pawns = position_in(&ITALIAN_RULES, "8/8/8/4k3/8/8/PPP5/1K6 w - - 0 3");
    assert_true(play_out(pawns, 30000, 6) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_endings_agree_with_exhaustive_search),
        cmocka_unit_test(mates_in_two_series_agree_with_exhaustive_search),
        cmocka_unit_test(castling_needs_its_right),
        cmocka_unit_test(a_pawn_may_have_to_underpromote),
        cmocka_unit_test(the_lone_king_escapes_by_capture_or_stalemate),
        cmocka_unit_test(a_win_outlasts_ten_series_but_not_the_series_limit),
        cmocka_unit_test(running_out_of_nodes_proves_nothing),
        cmocka_unit_test(the_engine_converts_and_defends_in_the_announced_series),
        cmocka_unit_test(a_hurried_engine_gets_there_over_its_next_series),
        cmocka_unit_test(a_search_that_is_cut_short_keeps_the_toughest_defence),
        cmocka_unit_test(scores_against_and_for_a_lone_king_show_who_is_winning),
        cmocka_unit_test(more_men_confine_the_king_and_mate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
