// Forced wins over several series, against plain searches on the reference rules.
#include "series/solve/defences.h"
#include "series/solve/prover.h"
#include "series/solve/referee.h"
#include "support/series_search.h"

enum { HASH_MB = 32, AMPLE_NODES = 3000000 };

// `make test-series-solver` multiplies the random cases, and draws others.
static int scale = 1;

static Stop stop;

typedef struct RandomKind {
    const Rules *rules;
    const char *letters;
    int men;
    int span;
    int max_series;
    int count;
} RandomKind;

// An unfinished game near a corner, perhaps within a series, and with any rights that fit.
static Position random_position(const RandomKind *kind, Random *random) {
    for (;;) {
        Position position = random_setup(kind->rules, kind->letters, kind->men, kind->span, random);
        position.number = 1 + random_below(random, kind->max_series);
        position.played = random_below(random, 2) * random_below(random, position.number);
        position.castling = (uint8_t)random_below(random, 16);
        position.en_passant = (uint8_t)random_below(random, 256);
        position.clock = random_below(random, TEN_SERIES);
        if (kind->rules->validate(&position, &(Error){""}) && !kind->rules->is_dead(&position) &&
            outcome_of(&position).result == RESULT_NONE) {
            return position;
        }
    }
}

static SeriesDefences defences_of(Position position, TenSeries ten_series, int max_listed,
                                  int max_series) {
    History history = history_of(position, "");
    history.ten_series = ten_series;
    SeriesSolveRequest request = {&history, .hash_mb = HASH_MB, .nodes = AMPLE_NODES, .stop = &stop,
                                  .max_series = max_series};
    SeriesDefences defences;
    ASSERT_SUCCEEDS(series_defences_find(&request, max_listed, &defences, &error));
    history_free(&history);
    return defences;
}

typedef struct EndCheck {
    const Position *position;
    uint64_t count;
} EndCheck;

static bool check_end(void *context, const SeriesState *end, EndWalk *walk) {
    EndCheck *check = context;
    MoveLine line;
    SIMD_CHOOSE(ends_trace)(walk, &line);
    if (check->count++ % 64 == 0) {
        ref_play_series(check->position, line.moves, line.length);
    }
    Position after = position_after(*check->position, line.moves, line.length);
    SeriesBoard board = series_board_of(&after);
    assert_memory_equal(&board.men, &end->board.men, sizeof board.men);
    assert_true(board.side == end->board.side && after.clock == end->clock);
    assert_true(board.played > 0 || series_key(&board) == series_key(&end->board));
    return true;
}

static void compare_ends(Position position) {
    SeriesWorker worker = series_worker_of(1);
    worker.budget = budget_share(&stop, 0, 1, NULL);
    SeriesState start = series_state_of(&position);
    size_t bytes = (size_t)HASH_MB << 20;
    EndCheck check = {&position};
    EndsRequest request = {&start, ENDS_AS_THEY_COME, 0, &bytes, check_end, &check};
    assert_true(SIMD_CHOOSE(ends_visit)(&worker, &request).is_complete);
    series_worker_free(&worker);
    RefState slow = ref_state_of(&position);
    if (check.count != ref_count_ends(&slow)) {
        char fen[400];
        ref_write_fen(&slow, fen);
        fail_msg("%s, %s: wrong number of ends", position.rules->name, fen);
    }
}

TEST(a_series_has_the_ends_that_every_order_of_moves_gives) {
    static const RandomKind KINDS[] = {
        {&ITALIAN_RULES, "PpPpNr", 4, 5, 4, 18},   {&SCOTTISH_RULES, "PpPpBq", 4, 5, 4, 18},
        {&ITALIAN_RULES, "QRq", 2, 3, 9, 3},       {&SCOTTISH_RULES, "RNq", 2, 3, 7, 3},
        {&TREMENDOUS_RULES, "NnRrBq", 5, 4, 2, 6},
    };
    Random random = {(uint64_t)scale};
    for (const RandomKind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        for (int i = 0; i < CASES(kind->count * scale); i++) {
            compare_ends(random_position(kind, &random));
        }
    }
    compare_ends(position_in(&ITALIAN_RULES, "4k3/8/8/8/8/8/8/4K2R w K - 0 4"));
    compare_ends(position_in(&ITALIAN_RULES, "7k/8/8/3pP3/1p6/8/P1P5/K7 w - d6 0 5"));
    // The king is shut in, so that nothing can wait until the pawn has promoted.
    compare_ends(position_in(&ITALIAN_RULES, "8/8/7P/8/8/8/2q5/K1k5 w - - 0 5"));
}

TEST(a_long_series_costs_no_more_than_its_ends) {
    for (int series = 998; series <= MAX_SERIES; series++) {
        Position position = position_in(&ITALIAN_RULES, "7k/8/8/8/8/8/8/KN5b w - - 0 1");
        position.number = series;
        SeriesDefences defences = defences_of(position, TEN_SERIES_AS_VARIANT, 1, 1);
        assert_true(defences.is_exact && defences.total > 1000 && defences.nodes < AMPLE_NODES / 2);
        ref_play_series(&position, defences.items[0].line.moves, defences.items[0].line.length);
        series_defences_free(&defences);
    }
}

// Returns the series to mate.
static int compare(Position position, bool has_ten_series, int depth) {
    SeriesSolveRequest request = {.hash_mb = HASH_MB, .nodes = AMPLE_NODES, .max_series = depth};
    SeriesValue value = solve_series_position(position, ten_series_agreed(has_ten_series), request);
    assert_series_value(&position, has_ten_series, &value, depth);
    if (value.verdict == VERDICT_UNKNOWN) {
        assert_int_equal(value.none_within, depth);
        RefState slow = ref_state_of(&position);
        assert_false(ref_wins(&slow, opponent_of(position.side), 1, has_ten_series));
    }
    return value.wins_in;
}

TEST(random_positions_agree_with_exhaustive_search) {
    static const RandomKind KINDS[] = {
        {&ITALIAN_RULES, "QRPpp", 4, 4, 2, 30},
        {&SCOTTISH_RULES, "qrpPP", 4, 4, 2, 30},
        {&TREMENDOUS_RULES, "QRn", 3, 3, 1, 3},
    };
    Random random = {(uint64_t)scale};
    int wins = 0;
    for (const RandomKind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        for (int i = 0; i < CASES(kind->count * scale); i++) {
            wins += compare(random_position(kind, &random), random_below(&random, 2), 1) > 0;
        }
    }
    assert_true(wins > 0);
}

static SeriesValue solve(Position position, TenSeries ten_series) {
    return solve_series_position(position, ten_series,
                                 (SeriesSolveRequest){.hash_mb = HASH_MB, .nodes = AMPLE_NODES});
}

// The plain search is too slow to rule out a mate in two in CI, so there it only confirms some.
TEST(random_mates_in_two_agree_with_exhaustive_search) {
    static const RandomKind KINDS[] = {{&ITALIAN_RULES, "PPRpp", 4, 4, 1, 1},
                                       {&SCOTTISH_RULES, "pprPP", 4, 4, 1, 1}};
    Random random = {(uint64_t)scale};
    for (const RandomKind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        for (int wins = 0; wins < kind->count * scale;) {
            Position position = random_position(kind, &random);
            SeriesSolveRequest request = {
                .hash_mb = HASH_MB, .nodes = AMPLE_NODES, .wanted = VERDICT_WIN, .max_series = 2};
            if (ending_is_exact(&position)) {
                continue;
            }
            SeriesValue value = solve_series_position(position, TEN_SERIES_OFF, request);
            assert_int_equal(value.none_within,
                             value.verdict == VERDICT_WIN ? value.wins_in - 1 : 2);
            wins += value.wins_in == 2;
            if (value.wins_in == 2 || scale > 1) {
                assert_series_value(&position, false, &value, 2);
            }
        }
    }
}

TEST(a_draw_needs_both_sides_to_hold) {
    // The lone king needs a long series to take the pawns.
    Position position = position_in(&ITALIAN_RULES, "7K/8/8/8/8/2P5/1P6/k2N4 b - - 0 9");
    SeriesValue value = solve(position, TEN_SERIES_OFF);
    assert_int_equal(value.verdict, VERDICT_DRAW);
    RefState end = ref_play_series(&position, value.line.moves, value.line.length);
    assert_int_equal(ref_count(&end, "P", -1), 0);
    position.number = 1;
    value = solve_series_position(position, TEN_SERIES_OFF, (SeriesSolveRequest){.nodes = 100000});
    assert_int_not_equal(value.verdict, VERDICT_DRAW);
}

static const char MATE_IN_TWO[] = "8/R2p1k1p/4p2P/8/6P1/5K2/P7/6N1 b - - 0 10";

TEST(every_defence_is_counted_and_answered) {
    Position position = position_in(&ITALIAN_RULES, "7k/7p/8/8/8/8/R7/KR6 b - - 0 2");
    RefState slow = ref_state_of(&position);
    SeriesDefences defences = defences_of(position, TEN_SERIES_AS_VARIANT, 100, 1);
    assert_true(defences.is_exact && defences.total == ref_count_ends(&slow));
    assert_int_equal(defences.count, defences.total);
    for (const SeriesDefence *defence = defences.items; defence < defences.items + defences.count;
         defence++) {
        ref_play_series(&position, defence->line.moves, defence->line.length);
        Position end = position_after(position, defence->line.moves, defence->line.length);
        assert_series_value(&end, false, &defence->answer, 1);
        assert_true(defence->answer.wins_in == 1 || defence->answer.none_within == 1);
    }
    series_defences_free(&defences);
    defences = defences_of(position, TEN_SERIES_AS_VARIANT, 3, 1);
    assert_true(defences.count == 3 && defences.total == ref_count_ends(&slow));
    series_defences_free(&defences);
}

TEST(a_defence_that_is_the_tenth_quiet_series_draws_by_agreement) {
    Position position = position_in(
        &TREMENDOUS_RULES, "k15/16/16/16/16/16/16/16/16/16/16/16/16/16/1Q14/K15 b - - 9 30");
    for (TenSeries rule = TEN_SERIES_ON; rule <= TEN_SERIES_OFF; rule++) {
        SeriesDefences defences = defences_of(position, rule, 1, 2);
        assert_int_equal(defences.count, 1);
        assert_int_equal(defences.items[0].answer.verdict,
                         rule == TEN_SERIES_ON ? VERDICT_DRAW : VERDICT_WIN);
        series_defences_free(&defences);
    }
}

TEST(small_budgets_prove_nothing_false_and_add_up) {
    Position position = position_in(&ITALIAN_RULES, MATE_IN_TWO);
    SeriesValue value = solve(position, TEN_SERIES_OFF);
    assert_true(value.verdict == VERDICT_WIN && value.wins_in == 2);
    position = position_after(position, value.line.moves, value.line.length);
    SeriesQuestion question = {series_state_of(&position), .wanted = VERDICT_LOSS, .max_series = 1};
    SeriesProver *prover = series_prover_new(1, &(Error){""});
    SeriesWorker worker = series_worker_of(1);
    int calls = 0;
    for (uint64_t nodes = 1; calls == 0 || value.verdict == VERDICT_UNKNOWN; nodes *= 2, calls++) {
        worker.budget = budget_share(&stop, nodes, 1, NULL);
        series_prove(prover, &worker, &question, &value);
        assert_true(nodes < AMPLE_NODES && worker.budget.nodes < nodes + 1000);
        assert_int_equal(value.none_within, 0);
    }
    assert_true(calls > 1 && value.verdict == VERDICT_LOSS && value.wins_in == 1);
    series_worker_free(&worker);
    series_prover_free(prover);
}

static Reason ending_of(Position position) {
    History history = history_of(position, "");
    history.ten_series = TEN_SERIES_ON;
    assert_int_equal(history_draw_claim(&history), REASON_TEN_SERIES);
    Outcome outcome;
    ASSERT_SUCCEEDS(referee_outcome(&history, &outcome, &error));
    history_free(&history);
    assert_true((solve(position, TEN_SERIES_ON).wins_in > 0) == (outcome.reason == REASON_NONE));
    return outcome.reason;
}

TEST(a_forced_mate_for_either_side_waives_the_ten_series_draw) {
    const char *const WAIVED[] = {
        "8/8/8/4k3/8/1Q6/7K/8 w - - 10 9", "8/8/8/4k3/8/1Q6/7K/8 b - - 25 12",
        "k7/8/8/8/8/8/6n1/KQQ5 w - - 10 11", "k7/8/1K6/8/8/8/8/2RRR3 b - - 10 2"};
    for (int i = 0; i < COUNT_OF(WAIVED); i++) {
        assert_int_equal(
            ending_of(position_in(i % 2 ? &SCOTTISH_RULES : &ITALIAN_RULES, WAIVED[i])),
            REASON_NONE);
    }
    assert_int_equal(ending_of(position_in(&ITALIAN_RULES, "7k/8/8/p7/P7/8/8/K7 w - - 10 1")),
                     REASON_TEN_SERIES);
    assert_int_equal(ending_of(position_with("Kc2 Qb4 Qc5 ka1", "w - - 10 3")), REASON_TEN_SERIES);
}

TEST(the_draw_rules_cut_a_longer_win_short) {
    Position large = position_with("Kc3 Qb5 Qp9 ka1", "b - - 8 2");
    assert_int_equal(solve(large, TEN_SERIES_ON).verdict, VERDICT_LOSS);
    large.clock = 9;
    assert_int_equal(solve(large, TEN_SERIES_ON).verdict, VERDICT_DRAW);
    Position late = position_in(&ITALIAN_RULES, "k7/8/1K6/8/8/8/8/2RRR3 b - - 0 998");
    assert_int_equal(solve(late, TEN_SERIES_OFF).verdict, VERDICT_LOSS);
    late.number = MAX_SERIES;
    assert_int_equal(solve(late, TEN_SERIES_OFF).verdict, VERDICT_DRAW);
}

int main(int argc, char **argv) {
    scale = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    stop_reset(&stop);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_series_has_the_ends_that_every_order_of_moves_gives),
        cmocka_unit_test(a_long_series_costs_no_more_than_its_ends),
        cmocka_unit_test(random_positions_agree_with_exhaustive_search),
        cmocka_unit_test(random_mates_in_two_agree_with_exhaustive_search),
        cmocka_unit_test(a_draw_needs_both_sides_to_hold),
        cmocka_unit_test(every_defence_is_counted_and_answered),
        cmocka_unit_test(a_defence_that_is_the_tenth_quiet_series_draws_by_agreement),
        cmocka_unit_test(small_budgets_prove_nothing_false_and_add_up),
        cmocka_unit_test(a_forced_mate_for_either_side_waives_the_ten_series_draw),
        cmocka_unit_test(the_draw_rules_cut_a_longer_win_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
