// One thread of the length search, with what other lines and threads have left in the shared state.
#include "losing/solver/length_worker.h"
#include "support/solving.h"

typedef struct Fixture {
    Network *network;
    RepeatedBoards repeats;
    Stop stop;
    LengthSearch *search;
    LengthQuery root; // with the plies of White's shortest win
} Fixture;

static void forget_table(const Fixture *fixture) {
    const LengthSearch *search = fixture->search;
    memset(search->slots, 0, search->bucket_count * LENGTH_BUCKET_SLOTS * sizeof *search->slots);
}

static void fixture_start(Fixture *fixture, const char *fen) {
    Position position = position_of(fen);
    *fixture = (Fixture){.root.board = losing_board_of(&position)};
    stop_reset(&fixture->stop);
    ASSERT_SUCCEEDS(fixture->network = network_load(NULL, &error));
    LengthSetup setup = {.board = fixture->root.board,
                         .attacker = WHITE,
                         .repeats = &fixture->repeats,
                         .network = fixture->network,
                         .threads = 1,
                         .bytes = 1 << 20};
    LengthBounds bounds;
    ASSERT_SUCCEEDS(fixture->search = length_search_new(&setup, &error));
    ASSERT_SUCCEEDS(length_search_deepen(fixture->search, MAX_LENGTH_PLIES, &fixture->stop,
                                         AMPLE_NODES, &bounds, &error));
    assert_true(bounds.is_won);
    fixture->root.plies = bounds.least_plies;
    fixture->search->is_settled = false;
    forget_table(fixture);
}

static void fixture_free(Fixture *fixture) {
    length_search_free(fixture->search);
    network_free(fixture->network);
}

static bool wins_at_clock(const Fixture *fixture, int clock) {
    LengthQuery query = fixture->root;
    query.clock = clock;
    LengthWorker *worker = fixture->search->workers;
    length_worker_start(worker, AMPLE_NODES);
    LengthAnswer answer = SIMD_CHOOSE(length_answer)(worker, &query);
    assert_false(worker->is_cut_short);
    return answer.plies <= query.plies;
}

// Only the last move of this win is a capture.
TEST(a_bound_from_one_clock_is_not_used_at_another) {
    Fixture fixture;
    fixture_start(&fixture, "8/8/8/R7/8/4k3/8/8 w");
    int last_won = LAST_CLOCK - fixture.root.plies;

    assert_true(wins_at_clock(&fixture, last_won));
    assert_false(wins_at_clock(&fixture, last_won + 1));
    forget_table(&fixture);
    assert_false(wins_at_clock(&fixture, last_won + 1));
    assert_true(wins_at_clock(&fixture, last_won));

    fixture_free(&fixture);
}

TEST(a_move_that_is_put_off_is_still_searched) {
    Fixture fixture;
    fixture_start(&fixture, "7k/8/8/n7/8/8/8/R7 w");
    LosingMoves list;
    losing_list_moves(&fixture.root.board, &list);
    assert_int_equal(list.count, 1);
    uint64_t mark = length_busy_mark(0, list.moves[0], fixture.root.plies);
    _Atomic uint64_t *busy = &fixture.search->busy[key_scale(mark, BUSY_SLOTS)];
    *busy = mark;
    fixture.search->is_parallel = true;

    assert_true(wins_at_clock(&fixture, 0));

    // A thread that had not put the move off would have cleared the mark.
    assert_int_equal(*busy, mark);
    fixture_free(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bound_from_one_clock_is_not_used_at_another),
        cmocka_unit_test(a_move_that_is_put_off_is_still_searched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
