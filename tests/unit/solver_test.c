#include <stdio.h>

#include "losing/proof/checker.h"
#include "losing/tablebase/job.h"
#include "notation/coordinates.h"
#include "notation/fen.h"
#include "support/solving.h"

// A middlegame that takes a few hundred thousand nodes.
#define MIDDLEGAME "r1bqkbnr/pp1ppp1p/n7/2p3N1/6P1/8/PPPPPP1P/RNBQKB1R w - - 0 4"

static Verdict verdict_of(const char *fen, const char *moves) {
    Solver *solver = solver_for(fen, moves, (SolverSetup){0});
    Verdict verdict = solve_within(solver, AMPLE_NODES)->verdict;
    solver_free(solver);
    return verdict;
}

TEST(wins_losses_and_draws_are_found) {
    assert_int_equal(verdict_of(START, "d3"), VERDICT_WIN);
    assert_int_equal(verdict_of(START, "e3 d5"), VERDICT_WIN);
    assert_int_equal(verdict_of(START, "e4 b5"), VERDICT_LOSS);
    assert_int_equal(verdict_of(KINGS, ""), VERDICT_DRAW);
    assert_int_equal(verdict_of(ROOK_ENDING(0), ""), VERDICT_WIN);
    assert_int_equal(verdict_of(ROOK_ENDING(90), ""), VERDICT_DRAW);
}

TEST(finished_games_need_no_search) {
    assert_int_equal(verdict_of("6nB/6P1/8/4p3/2p1P3/2P5/8/8 w - - 100 1", ""), VERDICT_WIN);
    assert_int_equal(verdict_of("8/8/8/8/8/8/8/KK6 w", ""), VERDICT_LOSS);
    assert_int_equal(verdict_of("8/8/8/8/8/8/8/KK6 b", ""), VERDICT_WIN);
    assert_int_equal(verdict_of("8/8/8/8/8/8/8/Bb6 w", ""), VERDICT_DRAW);
    assert_int_equal(verdict_of("8/8/8/8/8/8/8/Rr6 w - - 99 1", ""), VERDICT_LOSS);
    assert_int_equal(verdict_of("8/8/8/8/8/8/8/Rr6 w - - 100 1", ""), VERDICT_DRAW);
    assert_int_equal(verdict_of(START, "Na3 Na6 Nb1 Nb8 Na3 Na6 Nb1 Nb8"), VERDICT_DRAW);
}

TEST(a_win_avoids_a_third_repetition) {
    Proof *plain = proof_for(ROOK_ENDING(0), "", (SolverSetup){0});
    LosingMove winning = proof_move(plain, 0);
    MoveText there = coordinates_write(losing_move_unpack(winning));
    SquareName square = square_name(losing_move_unpack(winning).to);
    char moves[100];
    snprintf(moves, sizeof moves, "Kd6 Ra1 Kd5 %s Kd6 %sa1 Kd5", there.text, square.text);
    Position start = position_of(ROOK_ENDING(0));
    start.rules->play(&start, losing_move_unpack(winning));
    SolverSetup setup = {.oracle.proofs = {(const Proof *[]){plain}, 1}};
    Proof *proof = proof_for(fen_write(&start).text, moves, setup);
    assert_int_equal(proof->raw.claims->verdict, VERDICT_WIN);
    assert_int_not_equal(proof_move(proof, 0), winning);
    proof_free(proof);
    proof_free(plain);
}

// Frees the solver, and returns one with other memory that goes on from its checkpoint.
static Solver *resume(Solver *solver) {
    char path[64];
    snprintf(path, sizeof path, "solver_test_%s.checkpoint", simd_path_name());
    ASSERT_SUCCEEDS(solver_save(solver, path, &error));
    Solver *resumed = solver_for(MIDDLEGAME, "", (SolverSetup){.checkpoint = path, .hash_mb = 16});
    assert_int_equal(remove(path), 0);
    assert_int_equal(solver_report(resumed)->nodes, solver_report(solver)->nodes);
    solver_free(solver);
    return resumed;
}

TEST(a_search_is_repeatable_and_survives_a_checkpoint) {
    Solver *first = solver_for(MIDDLEGAME, "", (SolverSetup){0});
    Solver *second = solver_for(MIDDLEGAME, "", (SolverSetup){0});
    assert_int_equal(solve_within(first, 30000)->verdict, VERDICT_UNKNOWN);
    SolverMove best = *solver_report(first)->moves;
    assert_true(solve_within(second, 30000)->moves->to_win == best.to_win);
    solver_free(second);
    first = resume(first);
    assert_true(solver_report(first)->moves->to_win == best.to_win);
    assert_int_equal(solve_within(first, AMPLE_NODES)->verdict, VERDICT_WIN);
    first = resume(first);
    assert_int_equal(solve_within(first, 5000)->verdict, VERDICT_WIN);
    solver_free(first);
}

TEST(threads_share_a_memory_that_is_too_small) {
    Solver *solver = solver_for(MIDDLEGAME, "", (SolverSetup){.threads = 2, .hash_mb = 1});
    assert_int_equal(solve_within(solver, AMPLE_NODES)->verdict, VERDICT_WIN);
    solver_free(solver);
}

TEST(shortening_lowers_the_length) {
    Solver *solver = solver_for(ROOK_ENDING(0), "", (SolverSetup){0});
    int plies = solve_within(solver, AMPLE_NODES)->plies;
    Stop stop;
    stop_reset(&stop);
    ASSERT_SUCCEEDS(solver_shorten(solver, &stop, 500000, &error));
    assert_true(solver_report(solver)->plies < plies);
    assert_int_equal(solver_report(solver)->plies, solver_proof(solver)->nodes->plies);
    solver_free(solver);
}

TEST(known_proofs_of_the_replies_settle_a_position) {
    Proof *parts[] = {proof_for(START, "e4 b5 Bxb5", (SolverSetup){0}),
                      proof_for(KINGS, "", (SolverSetup){0})};
    SolverSetup setup = {.oracle.proofs = {(const Proof **)parts, COUNT_OF(parts)}};
    Solver *solver = solver_for(START, "e4 b5", setup);
    assert_int_equal(solve_within(solver, 100)->verdict, VERDICT_LOSS);
    assert_int_equal(solver_report(solver)->proof_size, parts[0]->index.count + 1);
    solver_free(solver);
    solver = solver_for(KINGS, "", setup);
    assert_int_equal(solve_within(solver, 1)->verdict, VERDICT_DRAW);
    solver_free(solver);
    proof_free(parts[0]);
    proof_free(parts[1]);
}

// Returns whether there was a verdict.
static bool agrees_with_tables(const Position *position, Tablebase *tables) {
    LosingBoard board = losing_board_of(position);
    TablebaseValue value;
    ASSERT_SUCCEEDS(tablebase_probe(tables, &board, &value, &error));
    Wdl wdl = wdl_at_clock(value, position->clock);
    Verdict truth = wdl == WDL_WIN ? VERDICT_WIN : wdl == WDL_LOSS ? VERDICT_LOSS : VERDICT_DRAW;
    Solver *solver = solver_for(fen_write(position).text, "",
                                (SolverSetup){.oracle = oracle_of(tables, (ProofSet){0})});
    assert_int_equal(solve_within(solver, 1)->verdict, truth);
    solver_free(solver);
    solver = solver_for(fen_write(position).text, "", (SolverSetup){0});
    Verdict verdict = solve_within(solver, 30000)->verdict;
    assert_true(verdict == truth || verdict == VERDICT_UNKNOWN);
    solver_free(solver);
    return verdict == truth;
}

static void check_table_leaves(Tablebase *tables) {
    Proof *proof =
        proof_for(ROOK_ENDING(0), "", (SolverSetup){.oracle = oracle_of(tables, (ProofSet){0})});
    Error error;
    assert_null(reread(proof, NULL, &error));
    assert_contains(error.message, "needs the tables of 2 men");
    proof->raw.claims->start.clock = proof->nodes->limit + 1;
    assert_null(reread(proof, tables, &error));
    assert_contains(error.message, "the fifty-move rule spoils the win");
    proof->raw.claims->start = position_of(KINGS);
    assert_null(proof_check(&proof->raw, tables, &error));
    assert_contains(error.message, "not won");
    proof_free(proof);
}

TEST(verdicts_and_leaves_agree_with_the_tables) {
    enum { ENDINGS = 60 };
    char folder[] = "solver_test_XXXXXX";
    assert_non_null(mkdtemp(folder));
    Stop stop;
    stop_reset(&stop);
    TablebaseProgress progress;
    TablebaseJob job = {folder, 2, .threads = 1, .stop = &stop};
    ASSERT_SUCCEEDS(tablebase_build(&job, &progress, &error));
    Tablebase *tables;
    ASSERT_SUCCEEDS(tables = tablebase_open(folder, 8, &error));
    Random random = {1};
    int solved = 0;
    for (int tried = 0; tried < ENDINGS;) {
        Position position = random_setup(&LOSING_RULES, "PNBRQKpnbrqk", 2, 8, &random);
        LosingBoard board = losing_board_of(&position);
        if (bb_count(board.men.colors[WHITE]) == 1 && bb_count(board.men.colors[BLACK]) == 1) {
            position.clock = tried++ % 3 ? LAST_CLOCK - random_below(&random, 12) : 0;
            solved += agrees_with_tables(&position, tables);
        }
    }
    assert_true(solved > ENDINGS / 2);
    check_table_leaves(tables);
    tablebase_close(tables);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wins_losses_and_draws_are_found),
        cmocka_unit_test(finished_games_need_no_search),
        cmocka_unit_test(a_win_avoids_a_third_repetition),
        cmocka_unit_test(a_search_is_repeatable_and_survives_a_checkpoint),
        cmocka_unit_test(threads_share_a_memory_that_is_too_small),
        cmocka_unit_test(shortening_lowers_the_length),
        cmocka_unit_test(known_proofs_of_the_replies_settle_a_position),
        cmocka_unit_test(verdicts_and_leaves_agree_with_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
