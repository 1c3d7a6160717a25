// The endgame tables, against the slow reference rules.
#include <stdio.h>

#include "base/threads.h"
#include "losing/tablebase/file.h"
#include "losing/tablebase/job.h"
#include "notation/fen.h"
#include "support/support.h"

static char folder[] = "/tmp/tremolo-tables-XXXXXX";
static Tablebase *tables;
static Stop stop;

static Ending ending_named(const char *name) {
    Ending ending;
    ASSERT_SUCCEEDS(ending_read(name, &ending, &error));
    return ending;
}

static int build_tables(void **state) {
    (void)state;
    Ending longest = ending_named("KBNvK");
    TablebaseJob job = {mkdtemp(folder), 3, &longest, 1, 2, .stop = &stop};
    TablebaseProgress progress;
    stop_reset(&stop);
    ASSERT_SUCCEEDS(tablebase_build(&job, &progress, &error));
    ASSERT_SUCCEEDS(tables = tablebase_open(folder, USUAL_TABLE_CACHE_MB, &error));
    return 0;
}

static int remove_tables(void **state) {
    (void)state;
    tablebase_close(tables);
    remove_folder(folder);
    return 0;
}

static TablebaseValue value_of(const Position *position) {
    LosingBoard board = losing_board_of(position);
    TablebaseValue value;
    ASSERT_SUCCEEDS(tablebase_probe(tables, &board, &value, &error));
    return value;
}

static Position random_ending(const char *men, Random *random) {
    Position position = {.rules = &LOSING_RULES, .side = random_below(random, 2), .number = 1};
    while (*men) {
        Piece man = piece_from_letter(*men);
        int square = random_below(random, 64);
        Piece *place = &position.squares[square_of_index64(square)];
        if (!*place && (man_squares(man) & bb_of(square))) {
            *place = man;
            men++;
        }
    }
    return position;
}

// 1000 - n for a win in n plies, its negative for a loss, and 0 for a draw.
static int score_of(TablebaseValue value) {
    return value.wdl == WDL_DRAW ? 0 : (value.wdl > 0 ? 1000 : -1000) - value.dtz;
}

static int score_by_reference(const Position *position) {
    RefState state = ref_state_of(position);
    MoveList moves;
    REF_LOSING.moves(&state, &moves);
    int best = moves.count ? -1000 : 1000;
    for (int i = 0; i < moves.count; i++) {
        RefState after = REF_LOSING.play(&state, moves.moves[i]);
        char fen[400];
        ref_write_fen(&after, fen);
        Position next = position_of(fen);
        TablebaseValue reply = value_of(&next);
        int plies = after.clock > 0 ? abs(reply.dtz) + 1 : abs(reply.wdl) == 1 ? 101 : 1;
        best = max_int(best, reply.wdl == 0 ? 0 : reply.wdl < 0 ? 1000 - plies : plies - 1000);
    }
    return best;
}

static int dtw_of(const Position *position) {
    LosingBoard board = losing_board_of(position);
    int dtw;
    ASSERT_SUCCEEDS(tablebase_probe_dtw(tables, &board, &dtw, &error));
    return dtw;
}

static int dtw_by_reference(const Position *position) {
    RefState state = ref_state_of(position);
    MoveList moves;
    REF_LOSING.moves(&state, &moves);
    int quickest_win = moves.count ? INT_MAX : 0;
    int slowest_loss = 0;
    bool can_draw = false;
    for (int i = 0; i < moves.count; i++) {
        RefState after = REF_LOSING.play(&state, moves.moves[i]);
        char fen[400];
        ref_write_fen(&after, fen);
        Position next = position_of(fen);
        int reply = dtw_of(&next);
        can_draw |= reply == NO_DTW;
        quickest_win =
            reply != NO_DTW && reply < 0 ? min_int(quickest_win, 1 - reply) : quickest_win;
        slowest_loss = max_int(slowest_loss, reply + 1);
    }
    return quickest_win < INT_MAX ? quickest_win : can_draw ? NO_DTW : -slowest_loss;
}

TEST(values_follow_from_the_reference_moves) {
    static const char *const MEN[] = {"Kr",  "Pp",  "Bb",  "Nn",  "PPp", "Ppp",  "RPp", "Pnp",
                                      "KPq", "QRb", "NNk", "Kbb", "BPb", "KBNk", "Kkbn"};
    Random random = {1};
    int cursed = 0;
    for (int i = 0; i < 200 * COUNT_OF(MEN); i++) {
        Position position = random_ending(MEN[i % COUNT_OF(MEN)], &random);
        TablebaseValue value = value_of(&position);
        if (score_of(value) != score_by_reference(&position)) {
            fail_msg("%s has dtz %d", fen_write(&position).text, value.dtz);
        }
        int dtw = dtw_of(&position);
        if (dtw != dtw_by_reference(&position) || (dtw == NO_DTW) != (value.wdl == WDL_DRAW)) {
            fail_msg("%s has dtw %d", fen_write(&position).text, dtw);
        }
        cursed += abs(value.wdl) == 1;
    }
    assert_true(cursed > 0);
}

TEST(a_double_step_reckons_with_en_passant) {
    static const char *const FENS[] = {"8/8/8/8/5p1p/8/6P1/8 w", "8/8/8/8/5pPp/8/8/8 b - g3",
                                       "8/1p6/8/P1P5/8/8/8/8 b", "8/8/8/8/1p6/8/P7/7n w",
                                       "7K/3p4/8/4P3/8/8/8/8 b", "8/8/8/8/1p6/8/P7/8 w"};
    for (int i = 0; i < COUNT_OF(FENS); i++) {
        Position position = position_of(FENS[i]);
        assert_int_equal(score_of(value_of(&position)), score_by_reference(&position));
        assert_int_equal(dtw_of(&position), dtw_by_reference(&position));
    }
}

// These are from the tables that lichess serves.
TEST(distances_to_win_are_the_published_ones) {
    static const struct {
        const char *fen;
        int dtw;
    } KNOWN[] = {{"8/8/8/8/8/P7/8/7k b", -45},
                 {"8/8/8/8/8/3k4/8/1R6 b", -35},
                 {"8/4p3/8/8/8/P7/P7/8 w", 68},
                 {"8/5N2/5B2/8/k7/8/8/2K5 w", 148},
                 {"8/2NK4/8/8/8/B2k4/8/8 b", -105}};
    for (int i = 0; i < COUNT_OF(KNOWN); i++) {
        Position position = position_of(KNOWN[i].fen);
        assert_int_equal(dtw_of(&position), KNOWN[i].dtw);
    }
}

TEST(best_play_wins_from_the_last_clock_that_allows_it) {
    Random random = {2};
    for (int won = 0; won < 100;) {
        Position position = random_ending(won % 2 ? "KBNk" : "RPn", &random);
        TablebaseValue value = value_of(&position);
        if (abs(value.wdl) != WDL_WIN || value.dtz == 0) {
            continue;
        }
        Color winner = value.wdl > 0 ? position.side : opponent_of(position.side);
        position.clock = 100 - abs(value.dtz);
        assert_int_equal(wdl_at_clock(value, position.clock), value.wdl);
        assert_int_equal(wdl_at_clock(value, position.clock + 1), WDL_DRAW);
        int longest_clock = 0;
        while (outcome_of(&position).result == RESULT_NONE) {
            TablebaseMoves ranked;
            longest_clock = max_int(longest_clock, position.clock);
            ASSERT_SUCCEEDS(tablebase_probe_position(tables, &position, &value, &ranked, &error));
            position.rules->play(&position, losing_move_unpack(ranked.moves[0].move));
        }
        assert_int_equal(longest_clock, 99);
        assert_int_equal(outcome_of(&position).result, win_for(winner));
        won++;
    }
}

typedef struct SharedProbing {
    Tablebase *small_cache;
    atomic_int faults;
} SharedProbing;

static void probe_at_random(void *context, int thread) {
    SharedProbing *probing = context;
    Random random = {(uint64_t)thread};
    for (int i = 0; i < 1000; i++) {
        Position position = random_ending("KBNk", &random);
        LosingBoard board = losing_board_of(&position);
        TablebaseValue value;
        TablebaseValue expected;
        Error error;
        probing->faults += !tablebase_probe(probing->small_cache, &board, &value, &error) ||
                           !tablebase_probe(tables, &board, &expected, &error) ||
                           value.dtz != expected.dtz;
    }
}

TEST(threads_share_a_cache_that_is_too_small) {
    SharedProbing probing = {0};
    ASSERT_SUCCEEDS(probing.small_cache = tablebase_open(folder, 1, &error));
    assert_int_equal(tablebase_complete_men(probing.small_cache), 3);
    threads_run(4, probe_at_random, &probing);
    tablebase_close(probing.small_cache);
    assert_int_equal(probing.faults, 0);
}

TEST(every_ending_has_a_number_of_its_own_and_follows_its_successors) {
    Ending endings[ALL_ENDINGS + 1] = {0};
    endings_list(endings);
    assert_int_equal(endings[ALL_ENDINGS].count, 0);
    EndingSet listed = {0};
    for (const Ending *ending = endings; ending < endings + ALL_ENDINGS; ending++) {
        assert_in_range(ending_number(ending), 0, ENDING_NUMBERS - 1);
        Ending numbered = ending_of_number(ending_number(ending));
        assert_string_equal(ending_name(&numbered).text, ending_name(ending).text);
        EndingSuccessors successors;
        ending_find_successors(ending, &successors);
        for (int i = 0; i < successors.count; i++) {
            assert_true(ending_set_has(&listed, &successors.endings[i]));
        }
        assert_false(ending_set_has(&listed, ending));
        ending_set_add(&listed, ending);
    }
}

TEST(the_index_reaches_five_men) {
    Random random = {3};
    for (int i = 0; i < 2000; i++) {
        Position position = random_ending(i % 2 ? "RRRnn" : "PPQpk", &random);
        LosingBoard board = losing_board_of(&position);
        Placement placement = placement_of(&board);
        placement_normalise(&placement);
        size_t index = index_of(&placement);
        assert_true(index_used_positions(&placement.ending, index / 64) >> index % 64 & 1);
        board = index_board(&placement.ending, placement.side, index);
        placement = placement_of(&board);
        placement_normalise(&placement);
        assert_int_equal(index_of(&placement), index);
    }
}

// It spoils tables, and so comes last.
TEST(verifying_finds_wrong_values_under_right_checksums) {
    static GroupBytes entries[2 * PIECE_SLOTS];
    static Bitboard needed[2 * PIECE_SLOTS];
    static const char *const FILES[] = {[METRIC_DTZ] = "KvR.table", [METRIC_DTW] = "KvQ.dtw"};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        RawTable all_draws = {ending_named(metric == METRIC_DTZ ? "KvR" : "KvQ"), metric, needed,
                              entries};
        TablebaseJob job = {folder, 0, &all_draws.ending, 1, 1, .stop = &stop};
        TablebaseProgress progress;
        ASSERT_SUCCEEDS(tablebase_verify(&job, &progress, &error));
        ASSERT_SUCCEEDS(raw_table_save(&all_draws, folder, &stop, &error));
        Error error;
        assert_false(tablebase_verify(&job, &progress, &error));
        assert_contains(error.message, FILES[metric]);
        assert_contains(error.message, "its moves give");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_follow_from_the_reference_moves),
        cmocka_unit_test(a_double_step_reckons_with_en_passant),
        cmocka_unit_test(distances_to_win_are_the_published_ones),
        cmocka_unit_test(best_play_wins_from_the_last_clock_that_allows_it),
        cmocka_unit_test(threads_share_a_cache_that_is_too_small),
        cmocka_unit_test(every_ending_has_a_number_of_its_own_and_follows_its_successors),
        cmocka_unit_test(the_index_reaches_five_men),
        cmocka_unit_test(verifying_finds_wrong_values_under_right_checksums),
    };
    return cmocka_run_group_tests(tests, build_tables, remove_tables);
}
