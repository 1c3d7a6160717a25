// What a long solve does, in searches that are made to count as long after a few nodes.
#include "base/simd.h"
#include "losing/solver/draw_search.h"
#include "losing/solver/subproofs.h"
#include "support/solving.h"

typedef struct TestKeeper {
    SubproofKeeper keeper; // must come first
    char folder[32];
    ProofStore *store;
} TestKeeper;

static int warnings;

static ProofStore *give_store(SubproofKeeper *keeper, bool is_needed, Error *error) {
    (void)is_needed, (void)error;
    return ((TestKeeper *)keeper)->store;
}

static void count_warning(const char *message) {
    assert_contains(message, "no store");
    warnings++;
}

static TestKeeper open_keeper(uint64_t period) {
    TestKeeper made = {{give_store, count_warning, period}, "/tmp/tremolo-long-XXXXXX"};
    assert_non_null(mkdtemp(made.folder));
    return made;
}

static void open_store(TestKeeper *keeper, const char *folder) {
    ASSERT_SUCCEEDS(keeper->store = store_open(&(StoreSettings){folder}, &error));
}

static void close_keeper(const TestKeeper *keeper) {
    store_close(keeper->store);
    remove_folder(keeper->folder);
}

typedef struct Census {
    int proofs;
    int subproofs;
    StoredClaim largest;
} Census;

static void count_claim(void *context, const StoredClaim *claim, ProofOwner owner) {
    (void)owner;
    Census *census = context;
    census->largest = claim->size > census->largest.size ? *claim : census->largest;
    ++*(claim->solve ? &census->subproofs : &census->proofs);
}

static Census census_of(ProofStore *store) {
    Census census = {0};
    StoreView *view;
    ASSERT_SUCCEEDS(view = store_view(store, &error));
    store_list(view, count_claim, &census);
    store_view_release(view);
    return census;
}

static void report_damage(const char *message) {
    fail_msg("%s", message);
}

TEST(subproofs_outlast_their_search_and_go_with_the_whole) {
    TestKeeper keeper = open_keeper(20000);
    open_store(&keeper, keeper.folder);
    SolverSetup setup = {.keeper = &keeper.keeper};
    Solver *first = solver_for(START, "e3 Na6", setup);
    const SolverReport *unfinished;
    do {
        unfinished = solve_within(first, 10000);
    } while (unfinished->subproof_count == 0 && unfinished->verdict == VERDICT_UNKNOWN);
    Census before = census_of(keeper.store);
    assert_true(before.proofs == 0 && before.subproofs > 0);

    // The files alone say whose subproofs they are.
    char index[64];
    snprintf(index, sizeof index, "%s/own/index", keeper.folder);
    remove_folder(index);
    ASSERT_SUCCEEDS(store_mend(keeper.store, NULL, report_damage, &error));
    assert_int_equal(census_of(keeper.store).subproofs, before.subproofs);
    Solver *solver = solver_for(before.largest.fen, "", setup);
    const SolverReport *report = solve_within(solver, 1);
    assert_true(report->nodes == 0 && report->proof_size > 2);
    solver_free(solver);

    solver = first;
    assert_int_equal(solve_within(solver, AMPLE_NODES)->verdict, VERDICT_WIN);
    const Proof *proof = solver_proof(solver);
    ASSERT_SUCCEEDS(store_keep(keeper.store, proof, &error) &&
                    store_drop_subproofs(keeper.store, solve_of_claim(proof->raw.claims), &error));
    Census after = census_of(keeper.store);
    assert_true(after.proofs == 1 && after.subproofs == 0);
    solver_free(solver);
    close_keeper(&keeper);
}

TEST(a_search_goes_on_where_it_cannot_store) {
    TestKeeper keeper = open_keeper(10000);
    open_store(&keeper, NULL);
    Solver *solver = solver_for(START, "e3 Na6", (SolverSetup){.keeper = &keeper.keeper});
    assert_true(solve_within(solver, 100000)->nodes >= 100000 || solver_proof(solver));
    assert_int_equal(warnings, 1);
    solver_free(solver);
    close_keeper(&keeper);
}

static void ignore_report(void *context, const SolverReport *report) {
    (void)context, (void)report;
}

TEST(each_reply_is_kept_as_it_is_refuted_and_the_main_line_counts_it) {
    TestKeeper keeper = open_keeper(5000);
    open_store(&keeper, keeper.folder);
    SolverSetup setup = {
        .report = ignore_report, .keeper = &keeper.keeper, .expected = VERDICT_LOSS};
    Solver *solver = solver_for(START, "e3", setup);
    const SolverReport *report = solve_within(solver, 200000);
    int refuted = 0;
    int kept = 0;
    Oracle oracle = {0};
    ASSERT_SUCCEEDS(oracle.stored = store_view(keeper.store, &error));
    History history = history_of(position_of(START), "e3");
    LosingBoard board = losing_board_of(&history.position);
    for (int i = 0; i < report->move_count; i++) {
        LosingBoard next = losing_board_after(&board, report->moves[i].move);
        OracleAnswer answer;
        ASSERT_SUCCEEDS(oracle_probe(&oracle, &next, 1, &answer, &error));
        kept += answer.verdict == VERDICT_WIN;
        refuted += report->moves[i].verdict == VERDICT_LOSS;
    }
    history_free(&history);
    store_view_release(oracle.stored);
    assert_in_range(kept, 2, refuted);
    assert_true(report->line.length > 1 && report->line.work > 0);
    assert_true(report->line.steps->refuted == refuted && report->line.steps->defences == 20);
    solver_free(solver);
    close_keeper(&keeper);
}

// After 1. e3 b5 the only move is Bxb5.
TEST(replies_are_kept_after_a_forced_line_too) {
    TestKeeper keeper = open_keeper(20000);
    open_store(&keeper, keeper.folder);
    SolverSetup setup = {.keeper = &keeper.keeper, .expected = VERDICT_WIN};
    Solver *solver = solver_for(START, "e3 b5", setup);
    solve_within(solver, 300000);
    Oracle oracle = {0};
    ASSERT_SUCCEEDS(oracle.stored = store_view(keeper.store, &error));
    History history = history_of(position_of(START), "e3 b5 Bxb5");
    LosingBoard board = losing_board_of(&history.position);
    OracleSurvey survey;
    ASSERT_SUCCEEDS(oracle_survey(&oracle, &board, 0, &survey, &error));
    assert_int_equal(survey.moves[survey.move_count - 3].verdict, VERDICT_LOSS);
    history_free(&history);
    store_view_release(oracle.stored);
    solver_free(solver);
    close_keeper(&keeper);
}

TEST(a_search_takes_up_what_another_has_stored_meanwhile) {
    TestKeeper keeper = open_keeper(1000);
    open_store(&keeper, keeper.folder);
    Solver *solver = solver_for(START, "e3 Na6", (SolverSetup){.keeper = &keeper.keeper});
    Proof *proof = proof_for(START, "e3 Na6", (SolverSetup){0});
    ASSERT_SUCCEEDS(store_keep(keeper.store, proof, &error));
    assert_int_equal(solve_within(solver, 3000)->verdict, VERDICT_WIN);
    proof_free(proof);
    solver_free(solver);
    close_keeper(&keeper);
}

// No run is long enough for the draw search by itself.
TEST(a_draw_is_proved_over_many_runs) {
    static const char FEN[] = "8/8/8/3k4/8/8/8/KK6 b - - 86 1";
    char path[64];
    snprintf(path, sizeof path, "long_solve_test_%s.checkpoint", simd_path_name());
    Solver *solver = solver_for(FEN, "", (SolverSetup){0});
    for (int runs = 0; solve_within(solver, 4 * FIRST_DRAW_NODES)->verdict == VERDICT_UNKNOWN;
         runs++) {
        assert_true(runs < 100);
        ASSERT_SUCCEEDS(solver_save(solver, path, &error));
        solver_free(solver);
        solver = solver_for(FEN, "", (SolverSetup){.checkpoint = path});
    }
    assert_int_equal(solver_report(solver)->verdict, VERDICT_DRAW);
    assert_int_equal(remove(path), 0);
    solver_free(solver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subproofs_outlast_their_search_and_go_with_the_whole),
        cmocka_unit_test(a_search_goes_on_where_it_cannot_store),
        cmocka_unit_test(each_reply_is_kept_as_it_is_refuted_and_the_main_line_counts_it),
        cmocka_unit_test(replies_are_kept_after_a_forced_line_too),
        cmocka_unit_test(a_search_takes_up_what_another_has_stored_meanwhile),
        cmocka_unit_test(a_draw_is_proved_over_many_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
