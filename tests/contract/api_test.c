// The public API, through the shared library alone.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>
#include <tremolo/tremolo.h>

static void assert_takes(char *text, const char *expected) {
    assert_non_null(text);
    assert_string_equal(text, expected);
    trm_free(text);
}

static void a_game_is_played_and_taken_back(void **state) {
    (void)state;
    trm_game *game = trm_game_new("Antichess", "8/8/8/1p6/8/2K5/8/8 w", NULL);
    assert_false(trm_game_undo(game));
    assert_true(trm_game_play(game, "Kc4", NULL));
    assert_takes(trm_game_legal_moves(game, TRM_SAN, NULL), "bxc4#");
    assert_takes(trm_game_legal_moves(game, TRM_COORDINATES, NULL), "b5c4");
    assert_true(trm_game_play(game, "b5c4", NULL));
    const char *reason;
    assert_string_equal(trm_game_result(game, &reason, NULL), "1-0");
    assert_string_equal(reason, "no-pieces");
    assert_true(trm_game_undo(game));
    assert_string_equal(trm_game_result(game, &reason, NULL), "*");
    assert_null(reason);
    assert_takes(trm_game_fen(game, NULL), "8/8/8/1p6/2K5/8/8/8 b - - 1 1");
    trm_game_free(game);
}

static void thirty_quiet_series_are_adjudicated(void **state) {
    (void)state;
    trm_game *game =
        trm_game_new(NULL, "7k8/16/16/16/16/16/16/16/16/16/16/16/16/16/1R14/K15 w - - 29 1", NULL);
    assert_string_equal(trm_game_result(game, NULL, NULL), "*");
    assert_false(trm_game_adjudicate(game));
    assert_true(trm_game_play(game, "Rb3", NULL));
    assert_true(trm_game_adjudicate(game));
    char *pgn = trm_game_pgn(game, NULL);
    assert_non_null(strstr(pgn, "1. Rb3 1/2-1/2"));
    trm_free(pgn);
    trm_game_free(game);
}

static void failures_explain_and_change_nothing(void **state) {
    (void)state;
    trm_error error;
    assert_null(trm_game_new("atomic", NULL, &error));
    assert_non_null(strstr(error.message, "\"atomic\""));
    assert_null(trm_game_new("tremendous", "8/8/8/8/8/8/8/K7 w", NULL));
    assert_null(trm_game_from_pgn(NULL, "", &error));
    trm_game *game = trm_game_new(NULL, NULL, &error);
    assert_false(trm_game_play(game, "e3 b5 a3", &error));
    assert_string_equal(error.message, "move 3 of the list (a3): you must capture: Bxb5");
    assert_false(trm_game_undo(game));
    trm_game_free(game);
}

static void pgn_goes_in_and_out(void **state) {
    (void)state;
    trm_game *game = trm_game_from_pgn(NULL, "[White \"A\"] 1. e3 {wins} (1. e4) b5", NULL);
    assert_true(trm_game_play(game, "Bxb5", NULL));
    assert_takes(
        trm_game_pgn(game, NULL),
        "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"A\"]\n"
        "[Black \"?\"]\n[Result \"*\"]\n[Variant \"Antichess\"]\n\n"
        "1. e3 { wins } (1. e4) 1... b5 2. Bxb5 *\n\n");
    trm_game_free(game);
}

static void *stop_engine(void *engine) {
    trm_engine_stop(engine);
    return NULL;
}

static void an_engine_is_repeatable_and_can_be_stopped(void **state) {
    (void)state;
    trm_game *game = trm_game_new(NULL, NULL, NULL);
    trm_engine *engines[] = {trm_engine_new(NULL), trm_engine_new(NULL)};
    char *choice = trm_engine_analyse(engines[0], game, 0, 5000, NULL, NULL);
    assert_takes(trm_engine_analyse(engines[1], game, 0, 5000, NULL, NULL), choice);
    trm_free(choice);
    assert_null(trm_engine_analyse(engines[0], game, -1, 0, NULL, NULL));

    pthread_t stopper;
    assert_int_equal(pthread_create(&stopper, NULL, stop_engine, engines[0]), 0);
    choice = trm_engine_analyse(engines[0], game, 0, 0, NULL, NULL);
    pthread_join(stopper, NULL);
    assert_true(choice[0] && trm_game_play(game, choice, NULL));
    trm_free(choice);
    trm_engine_free(engines[0]);
    trm_engine_free(engines[1]);
    trm_game_free(game);
}

static void a_solver_goes_on_until_it_has_a_proof(void **state) {
    (void)state;
    trm_game *game = trm_game_new(NULL, NULL, NULL);
    assert_true(trm_game_play(game, "e4", NULL));
    trm_solver *solver = trm_solver_new(game, NULL, 1, 16, NULL);
    trm_solution solution;
    trm_error error;
    trm_solver_stop(solver);
    assert_true(trm_solver_solve(solver, 0, 0, &solution, NULL));
    assert_int_equal(solution.verdict, TRM_UNKNOWN);
    assert_false(trm_solver_save_proof(solver, "api_test.proof", &error));
    assert_true(trm_solver_solve(solver, 0, 1000000, &solution, NULL));
    assert_int_equal(solution.verdict, TRM_WIN);
    assert_true(solution.wins_in > 0 && trm_game_play(game, solution.move, NULL));
    assert_true(trm_solver_save_proof(solver, "api_test.proof", &error));
    FILE *other = fopen("api_test.proof", "w");
    fputs("1. e3 *\n", other);
    fclose(other);
    assert_false(trm_solver_save_proof(solver, "api_test.proof", &error));
    assert_non_null(strstr(error.message, "no proof of Tremolo's"));
    assert_int_equal(remove("api_test.proof"), 0);
    trm_solver_free(solver);
    trm_game_free(game);

    game = trm_game_new("italian", NULL, NULL);
    assert_null(trm_solver_new(game, NULL, 1, 0, &error));
    assert_non_null(strstr(error.message, "only Losing Chess"));
    trm_game_free(game);
}

// CTest builds the two-man tables there first.
static void tables_give_a_value_and_a_move(void **state) {
    (void)state;
    trm_tables *tables = trm_tables_open("tables", NULL);
    trm_game *game = trm_game_new(NULL, "8/8/8/1p6/2K5/8/8/8 b", NULL);
    int wdl;
    int dtz;
    assert_takes(trm_tables_probe(tables, game, &wdl, &dtz, NULL), "b5c4");
    assert_true(wdl == -2 && dtz == -1 && trm_game_play(game, "b5c4", NULL));
    assert_takes(trm_tables_probe(tables, game, &wdl, NULL, NULL), "");
    assert_int_equal(wdl, 2);
    trm_game_free(game);

    trm_error error;
    game = trm_game_new(NULL, "7k/8/8/8/8/8/8/1RN5 w", NULL);
    assert_null(trm_tables_probe(tables, game, NULL, NULL, &error));
    assert_non_null(strstr(error.message, "RNvK.table"));
    trm_game_free(game);
    trm_tables_free(tables);
}

static trm_mate find_mate(const char *fen, int flags, uint64_t nodes, int expected_lines) {
    trm_game *game = trm_game_new("italian", fen, NULL);
    trm_engine *engine = trm_engine_new(NULL);
    trm_mate mate;
    char *mates = trm_engine_find_mate(engine, game, flags, 1, 0, nodes, &mate, NULL);
    assert_non_null(mates);
    int lines = 0;
    for (char *rest, *line = mates; (line = strtok_r(line, "\n", &rest)); line = NULL) {
        assert_true(trm_game_play(game, line, NULL));
        assert_string_equal(trm_game_result(game, NULL, NULL), "1-0");
        while (trm_game_undo(game)) {
        }
        lines++;
    }
    assert_int_equal(lines, expected_lines);
    trm_free(mates);
    trm_engine_free(engine);
    trm_game_free(game);
    return mate;
}

static void mates_are_found_listed_and_ruled_out(void **state) {
    (void)state;
    // Either rook mates at once on the back rank.
    const char *rooks = "6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1";
    trm_mate mate = find_mate(rooks, TRM_MATE_ALL, 0, 2);
    assert_true(mate.verdict == TRM_MATE_FOUND && mate.is_complete);
    mate = find_mate("5K1k/7p/8/8/8/8/3N4/8 w - - 0 3", TRM_MATE_SHORTEST, 0, 1);
    assert_true(mate.verdict == TRM_MATE_FOUND && mate.is_shortest && mate.none_within == 2);
    assert_int_equal(find_mate(NULL, 0, 0, 0).verdict, TRM_MATE_NONE);
    assert_int_equal(find_mate(NULL, TRM_MATE_ALL, 0, 0).verdict, TRM_MATE_NONE);
}

static void a_search_for_mate_is_stopped_and_refused(void **state) {
    (void)state;
    trm_engine *engine = trm_engine_new(NULL);
    trm_game *game =
        trm_game_new("italian", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 5", NULL);
    trm_mate mate;
    trm_engine_stop(engine);
    trm_free(trm_engine_find_mate(engine, game, TRM_MATE_ALL, 2, 0, 0, &mate, NULL));
    assert_false(mate.is_complete);
    trm_free(trm_engine_find_mate(engine, game, 0, 2, 0, 0, &mate, NULL));
    assert_int_equal(mate.verdict, TRM_MATE_FOUND);
    trm_error error;
    assert_null(trm_engine_find_mate(engine, game, 4, 1, 0, 0, NULL, &error));
    assert_non_null(strstr(error.message, "flags"));
    assert_null(trm_engine_find_mate(engine, game, 0, -1, 0, 0, NULL, &error));
    assert_non_null(strstr(error.message, "threads"));
    assert_null(trm_engine_find_mate(engine, game, 0, 1, -1, 0, NULL, &error));
    assert_non_null(strstr(error.message, "seconds"));
    trm_game_free(game);
    game = trm_game_new("losing", NULL, NULL);
    assert_null(trm_engine_find_mate(engine, game, 0, 1, 0, 0, NULL, &error));
    assert_string_equal(error.message, "Losing Chess has no mate");
    trm_game_free(game);
    trm_engine_free(engine);
}

#define CHECKED "api_test_checked.proof"

static trm_solution save_proof(const char *fen, const char *moves, trm_tables *tables) {
    trm_game *game = trm_game_new(NULL, fen, NULL);
    assert_true(trm_game_play(game, moves, NULL));
    trm_solver *solver = trm_solver_new(game, tables, 1, 16, NULL);
    trm_solution solution;
    remove(CHECKED);
    assert_true(trm_solver_solve(solver, 0, 0, &solution, NULL));
    assert_true(trm_solver_save_proof(solver, CHECKED, NULL));
    trm_solver_free(solver);
    trm_game_free(game);
    return solution;
}

static void a_proof_is_checked_and_damage_is_named(void **state) {
    (void)state;
    trm_solution solution = save_proof(NULL, "d4 e5", NULL);
    trm_error error;
    trm_proof *proof = trm_proof_check(CHECKED, NULL, &error);
    assert_int_equal(trm_proof_claim_count(proof), 1);
    trm_claim claim;
    trm_game *game = trm_proof_claim(proof, 0, &claim, NULL);
    assert_takes(trm_game_fen(game, NULL),
                 "rnbqkbnr/pppp1ppp/8/4p3/3P4/8/PPP1PPPP/RNBQKBNR w - - 0 2");
    assert_true(claim.verdict == TRM_LOSS && claim.wins_in == solution.wins_in);
    assert_true(!claim.needs_tables && !claim.is_at_least && claim.positions > 1);
    assert_string_equal(claim.move, "d4e5");
    assert_null(trm_proof_claim(proof, 1, &claim, &error));
    assert_string_equal(error.message, "index: expected 0 to 0");
    trm_game_free(game);
    trm_proof_free(proof);

    FILE *file = fopen(CHECKED, "r+b");
    assert_true(fseek(file, -9, SEEK_END) == 0 && fputs("damage", file) >= 0 && fclose(file) == 0);
    assert_null(trm_proof_check(CHECKED, NULL, &error));
    assert_non_null(strstr(error.message, CHECKED ": the proof is corrupt"));
    remove(CHECKED);
    assert_null(trm_proof_check(CHECKED, NULL, &error));
    assert_non_null(strstr(error.message, CHECKED ": No such file"));
    assert_null(trm_proof_check(NULL, NULL, NULL));
}

static void a_claim_keeps_its_tables_and_repetitions(void **state) {
    (void)state;
    const char *rook = "8/8/8/3k4/8/8/8/R7 w - - 0 1";
    trm_tables *tables = trm_tables_open("tables", NULL);
    save_proof(rook, "", tables);
    assert_null(trm_proof_check(CHECKED, NULL, NULL));
    trm_proof *proof = trm_proof_check(CHECKED, tables, NULL);
    trm_tables_free(tables);
    trm_claim claim;
    trm_game_free(trm_proof_claim(proof, 0, &claim, NULL));
    assert_true(claim.verdict == TRM_WIN && claim.needs_tables);
    trm_proof_free(proof);

    save_proof("8/8/8/3k4/8/8/8/R7 w - - 90 1", "Rb1 Kd6 Ra1 Kd5 Rb1 Kd6", NULL);
    proof = trm_proof_check(CHECKED, NULL, NULL);
    trm_game *game = trm_proof_claim(proof, 0, &claim, NULL);
    assert_true(claim.verdict == TRM_DRAW && claim.wins_in == 0);
    const char *reason;
    assert_true(trm_game_play(game, "Ra1 Kd5", NULL));
    assert_string_equal(trm_game_result(game, &reason, NULL), "1/2-1/2");
    assert_string_equal(reason, "repetition");
    trm_game_free(game);
    trm_proof_free(proof);
    remove(CHECKED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_is_played_and_taken_back),
        cmocka_unit_test(thirty_quiet_series_are_adjudicated),
        cmocka_unit_test(failures_explain_and_change_nothing),
        cmocka_unit_test(pgn_goes_in_and_out),
        cmocka_unit_test(an_engine_is_repeatable_and_can_be_stopped),
        cmocka_unit_test(a_solver_goes_on_until_it_has_a_proof),
        cmocka_unit_test(tables_give_a_value_and_a_move),
        cmocka_unit_test(mates_are_found_listed_and_ruled_out),
        cmocka_unit_test(a_search_for_mate_is_stopped_and_refused),
        cmocka_unit_test(a_proof_is_checked_and_damage_is_named),
        cmocka_unit_test(a_claim_keeps_its_tables_and_repetitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
