// The exact answers about the length of a win, against a plain search, checked proofs and the
// tables.
#include <stdio.h>
#include <sys/stat.h>

#include "base/simd.h"
#include "losing/tablebase/job.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"
#include "support/solving.h"

// The positions of a game and of the line that is being searched.
typedef struct PlainLine {
    LosingBoard boards[32];
    int count;
} PlainLine;

static bool is_third_time(const PlainLine *line) {
    const LosingBoard *last = &line->boards[line->count - 1];
    int times = 0;
    for (const LosingBoard *board = line->boards; board <= last; board++) {
        times += memcmp(board, last, sizeof *last) == 0;
    }
    return times >= 3;
}

// Tries every line, with no table and no bound.
static bool plain_wins(PlainLine *line, int clock, int plies) {
    const LosingBoard *board = &line->boards[line->count - 1];
    bool is_winners_turn = plies % 2 == 0;
    LosingMoves list;
    losing_list_moves(board, &list);
    if (list.count == 0 || plies == 0 || clock >= LAST_CLOCK || is_third_time(line)) {
        return list.count == 0 && is_winners_turn;
    }
    for (int i = 0; i < list.count; i++) {
        losing_board_play(board, list.moves[i], &line->boards[line->count++]);
        bool wins = plain_wins(line, clock_after(board, list.moves[i], clock), plies - 1);
        line->count--;
        if (wins == is_winners_turn) {
            return wins;
        }
    }
    return !is_winners_turn;
}

// The least moves in which the side to move wins, or `most` + 1.
static int plain_wins_in(const History *history, int most) {
    PlainLine line = {.count = (int)history->count + 1};
    for (int i = 0; i < line.count; i++) {
        Position position = history_position_at(history, (size_t)i);
        line.boards[i] = losing_board_of(&position);
    }
    int moves = 0;
    while (moves <= most && !plain_wins(&line, clock_of(&history->position), 2 * moves)) {
        moves++;
    }
    return moves;
}

// The answer of `solve --within N --shorten`.
static SolverReport shortest_within(SolverSetup setup, int moves) {
    setup.hash_mb = LEAST_SOLVER_HASH_MB;
    Stop stop;
    stop_reset(&stop);
    Solver *solver;
    ASSERT_SUCCEEDS(solver = solver_new(&setup, &error));
    ASSERT_SUCCEEDS(solver_solve_within(solver, moves, &stop, AMPLE_NODES, &error));
    if (report_wins_within(solver_report(solver), moves)) {
        ASSERT_SUCCEEDS(solver_find_shortest(solver, &stop, AMPLE_NODES, &error));
    }
    SolverReport report = *solver_report(solver);
    solver_free(solver);
    report_keep_within(&report, moves);
    return report;
}

static void assert_wins_in(SolverSetup setup, int within, int truth) {
    SolverReport report = shortest_within(setup, within);
    bool is_right = truth <= within ? report.verdict == VERDICT_WIN && report.plies == 2 * truth &&
                                          report.is_shortest
                                    : report.verdict == VERDICT_UNKNOWN;
    if (!is_right || report.none_within != max_int(0, min_int(within, truth - 1))) {
        fail_msg("%s, within %d: %s in %d plies and none within %d, for a win in %d",
                 fen_write(&setup.history->position).text, within, verdict_name(report.verdict),
                 report.plies, report.none_within, truth);
    }
}

static bool has_both_sides(const Position *position) {
    LosingBoard board = losing_board_of(position);
    return board.men.colors[WHITE] && board.men.colors[BLACK];
}

// Plays some quiet moves there and back, so that positions have occurred twice.
static void shuffle(History *history, Random *random) {
    for (int ply = 0; ply < 7; ply++) {
        MoveList moves = moves_of(&history->position);
        LosingBoard board = losing_board_of(&history->position);
        if (moves.count == 0) {
            return;
        }
        Move move = moves.moves[random_below(random, moves.count)];
        if (ply >= 2) {
            Move there = history->steps[ply - 2].move;
            move = move_of(there.to, there.from, NO_ROLE);
        }
        LosingMoves legal;
        losing_list_moves(&board, &legal);
        if (!losing_moves_have(&legal, losing_move_pack(move))) {
            return;
        }
        ASSERT_SUCCEEDS(history_play(history, move, &error));
    }
}

TEST(lengths_agree_with_a_plain_search) {
    enum { WITHIN = 4 };
    static const char *const ARMIES[] = {"PNBRQKpnbrqk", "PPPBpppb", "PPBNRppk", "PPPppp"};
    Random random = {1};
    int wins = 0;

    for (int i = 0; i < CASES(600); i++) {
        Position position = random_setup(&LOSING_RULES, ARMIES[i % COUNT_OF(ARMIES)], 2 + i % 5,
                                         i % 3 ? 4 + i % 3 : 8, &random);
        position.clock = i % 7 < 2 ? LAST_CLOCK - random_below(&random, 2 * WITHIN) : 0;
        if (has_both_sides(&position)) {
            History history = history_of(position, "");

            int truth = plain_wins_in(&history, WITHIN);
            assert_wins_in((SolverSetup){&history}, WITHIN, truth);
            wins += truth <= WITHIN;

            history_free(&history);
        }
    }
    assert_true(wins > CASES(60));
}

// The same position, with a fresh clock and no past.
static int fresh_wins_in(Position position, int most) {
    position.clock = 0;
    History history = history_of(position, "");
    int moves = plain_wins_in(&history, most);
    history_free(&history);
    return moves;
}

TEST(repetitions_and_the_clock_put_off_a_win) {
    enum { WITHIN = 3, WANTED = 4 };
    Random random = {4};
    for (int spoilt = 0; spoilt < 2 * WANTED;) {
        Position position = random_setup(&LOSING_RULES, "NRKnbrk", 2, 8, &random);
        position.clock = spoilt < WANTED ? 0 : LAST_CLOCK - 1 - random_below(&random, 2 * WITHIN);
        History history = history_of(position, "");
        if (spoilt < WANTED) {
            shuffle(&history, &random);
        }
        int fresh = has_both_sides(&position) ? fresh_wins_in(history.position, WITHIN) : INT_MAX;
        if (fresh <= WITHIN && plain_wins_in(&history, fresh) > fresh) {
            assert_wins_in((SolverSetup){&history}, WITHIN + 1,
                           plain_wins_in(&history, WITHIN + 1));
            spoilt++;
        }
        history_free(&history);
    }
}

static void assert_game_wins_in(const char *fen, int within, int truth) {
    History history = history_of(position_of(fen), "");
    assert_int_equal(plain_wins_in(&history, within), truth);
    assert_wins_in((SolverSetup){&history}, within, truth);
    history_free(&history);
}

TEST(a_stalemate_may_come_before_the_men_could_be_taken) {
    assert_game_wins_in("k7/8/8/8/1p6/1Pp5/2P5/N7 w", 1, 0);
    assert_game_wins_in("k7/8/7p/8/7P/1p6/1P6/B7 w", 2, 1);
    assert_game_wins_in("k7/8/7p/8/7P/p1p5/P1P5/RB6 w", 2, 1);
    // Black's only move takes nothing, but it blocks a pawn.
    assert_game_wins_in("8/p7/8/P6p/8/8/7P/8 w", 1, 1);
}

static off_t saved_bytes(Solver *solver, const char *path) {
    struct stat status;
    ASSERT_SUCCEEDS(solver_save(solver, path, &error));
    assert_int_equal(stat(path, &status), 0);
    return status.st_size;
}

TEST(a_checkpoint_keeps_its_draw_search_through_a_question_of_length) {
    static const char FEN[] = "8/8/8/3k4/8/8/8/KK6 b - - 0 1";
    char path[64];
    snprintf(path, sizeof path, "length_test_%s.checkpoint", simd_path_name());
    Solver *solver = solver_for(FEN, "", (SolverSetup){0});
    solve_within(solver, 100000);
    saved_bytes(solver, path);
    solver_free(solver);
    solver = solver_for(FEN, "", (SolverSetup){.checkpoint = path});
    off_t before = saved_bytes(solver, path);
    Stop stop;
    stop_reset(&stop);

    ASSERT_SUCCEEDS(solver_solve_within(solver, 1, &stop, 0, &error));

    assert_int_equal(saved_bytes(solver, path), before);
    assert_int_equal(remove(path), 0);
    solver_free(solver);
}

TEST(the_bounds_of_a_loser_say_nothing_of_the_winner) {
    Solver *solver = solver_for(START, "e3 Na6 Bxa6", (SolverSetup){0});
    const SolverReport *report = solver_report(solver);
    Stop stop;
    stop_reset(&stop);

    ASSERT_SUCCEEDS(solver_solve_within(solver, 99, &stop, AMPLE_NODES, &error));
    ASSERT_SUCCEEDS(solver_find_shortest(solver, &stop, 1, &error));

    assert_int_equal(report->verdict, VERDICT_LOSS);
    assert_int_equal(report->none_within, 0);
    solver_free(solver);
}

// The least plies of the proof's win, from one of its nodes, as far as so many nodes can tell.
static LengthBounds bounds_of(const Proof *proof, uint32_t number, LengthSetup setup,
                              uint64_t nodes) {
    setup.board = proof_index_board(&proof->index, number);
    setup.attacker = proof_index_goal(&proof->index, number).side;
    setup.repeats = &(RepeatedBoards){0};
    setup.bytes = 1 << 20;
    Stop stop;
    stop_reset(&stop);
    LengthSearch *search;
    LengthBounds bounds;
    ASSERT_SUCCEEDS(search = length_search_new(&setup, &error));
    ASSERT_SUCCEEDS(length_search_deepen(search, MAX_LENGTH_PLIES, &stop, nodes, &bounds, &error));
    length_search_free(search);
    if (bounds.least_plies > proof->nodes[number].plies) {
        Position position = position_of_board(&setup.board, 0);
        fail_msg("%s is won in %d plies, not %d or more", fen_write(&position).text,
                 proof->nodes[number].plies, bounds.least_plies);
    }
    return bounds;
}

// Df-pn's short proof of a random game of Antichess960, or NULL.
static Proof *random_proof(Random *random) {
    enum { NODES = 10000 };
    Position position = antichess960_position(random_below(random, ANTICHESS960_COUNT));
    for (int plies = 4 + random_below(random, 30); plies > 0 && has_both_sides(&position);
         plies--) {
        MoveList moves = moves_of(&position);
        if (moves.count > 0) {
            position.rules->play(&position, moves.moves[random_below(random, moves.count)]);
        }
    }
    Solver *solver =
        solver_for(fen_write(&position).text, "", (SolverSetup){.hash_mb = LEAST_SOLVER_HASH_MB});
    Stop stop;
    stop_reset(&stop);
    if (solve_within(solver, NODES)->verdict == VERDICT_DRAW) {
        solver_free(solver);
        return NULL;
    }
    ASSERT_SUCCEEDS(solver_shorten(solver, &stop, NODES, &error));
    return solver_free_but_proof(solver);
}

// These are too deep for the plain search, and here the bound does most of the pruning.
TEST(no_checked_win_is_ruled_out) {
    enum { GAMES = 100, SAMPLES = 20, NODES = 5000, LEAST_PLIES = 9, MOST_PLIES = 18 };
    Network *network;
    ASSERT_SUCCEEDS(network = network_load(NULL, &error));
    Random random = {5};
    int tight = 0;
    for (int i = 0; i < CASES(GAMES); i++) {
        Proof *proof = random_proof(&random);
        int samples = 0;
        for (uint32_t number = 0; proof && number < proof->index.count && samples < SAMPLES;
             number++) {
            int plies = proof->nodes[number].plies;
            if (plies >= LEAST_PLIES && plies <= MOST_PLIES) {
                LengthSetup setup = {.network = network, .threads = 1};
                tight += bounds_of(proof, number, setup, NODES).least_plies == plies;
                samples++;
            }
        }
        proof_free(proof);
    }
    network_free(network);
    assert_true(tight > CASES(GAMES));
}

// Threads join in only once a search has grown large.
TEST(threads_find_the_length_that_one_does) {
    Network *network;
    ASSERT_SUCCEEDS(network = network_load(NULL, &error));
    Proof *proof = proof_for(START, "e3 d5 Qg4 Bxg4 Kd1 Bxd1 a4 Bxc2", (SolverSetup){0});
    LengthBounds alone =
        bounds_of(proof, 0, (LengthSetup){.network = network, .threads = 1}, AMPLE_NODES);
    LengthBounds shared =
        bounds_of(proof, 0, (LengthSetup){.network = network, .threads = 4}, AMPLE_NODES);
    assert_true(alone.is_won && shared.is_won && alone.nodes > 300000);
    assert_int_equal(shared.least_plies, alone.least_plies);
    proof_free(proof);
    network_free(network);
}

static Tablebase *build_tables(const char *folder) {
    Stop stop;
    stop_reset(&stop);
    TablebaseJob job = {folder, 2, .threads = 1, .stop = &stop};
    ASSERT_SUCCEEDS(tablebase_build(&job, &(TablebaseProgress){0}, &error));
    Tablebase *tables;
    ASSERT_SUCCEEDS(tables = tablebase_open(folder, 8, &error));
    return tables;
}

TEST(lengths_agree_with_the_distances_to_win) {
    enum { WITHIN = 20 };
    char folder[] = "length_test_XXXXXX";
    assert_non_null(mkdtemp(folder));
    Tablebase *tables = build_tables(folder);
    Oracle oracle = oracle_of(tables, (ProofSet){0});
    Random random = {3};
    for (int tried = 0; tried < CASES(60);) {
        Position position = random_setup(&LOSING_RULES, "PNBRQKpnbrqk", 2, 8, &random);
        LosingBoard board = losing_board_of(&position);
        int dtw;
        ASSERT_SUCCEEDS(tablebase_probe_dtw(tables, &board, &dtw, &error));
        if (has_both_sides(&position)) {
            History history = history_of(position, "");
            int truth = dtw >= 0 ? dtw / 2 : WITHIN + 1;
            assert_wins_in((SolverSetup){&history, .threads = 1 + tried++ % 2}, WITHIN, truth);
            assert_wins_in((SolverSetup){&history, oracle}, WITHIN, truth);
            history_free(&history);
        }
    }
    // Where the clock, repetitions or more men keep the tables from answering, they still prune.
    for (int i = 0; i < CASES(90); i++) {
        Position position = random_setup(&LOSING_RULES, "PNBRQKpnbrqk", 2 + i % 2, 8, &random);
        position.clock = i % 3 ? LAST_CLOCK - 8 - random_below(&random, 12) : 0;
        if (has_both_sides(&position)) {
            History history = history_of(position, "");
            if (i % 4 < 2) {
                shuffle(&history, &random);
            }
            SolverReport plain = shortest_within((SolverSetup){&history}, 6);
            assert_wins_in((SolverSetup){&history, oracle}, 6,
                           plain.verdict == VERDICT_WIN ? plain.plies / 2 : plain.none_within + 1);
            history_free(&history);
        }
    }
    tablebase_close(tables);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_agree_with_a_plain_search),
        cmocka_unit_test(repetitions_and_the_clock_put_off_a_win),
        cmocka_unit_test(a_stalemate_may_come_before_the_men_could_be_taken),
        cmocka_unit_test(a_checkpoint_keeps_its_draw_search_through_a_question_of_length),
        cmocka_unit_test(the_bounds_of_a_loser_say_nothing_of_the_winner),
        cmocka_unit_test(no_checked_win_is_ruled_out),
        cmocka_unit_test(threads_find_the_length_that_one_does),
        cmocka_unit_test(lengths_agree_with_the_distances_to_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
