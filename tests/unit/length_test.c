// The exact answers about the length of a win, against a plain search and the tables.
#include <stdio.h>

#include "losing/solver/length_bound.h"
#include "losing/tablebase/job.h"
#include "notation/fen.h"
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
}

static bool is_stuck(const LosingBoard *board, Color color) {
    LosingBoard own_turn = {board->men, color, NO_SQUARE};
    return losing_count_moves(&own_turn) == 0;
}

// Adds the men that shut in the one on `square`, or fails.
static bool shut_in(Position *position, int square, Random *random) {
    Piece *squares = position->squares;
    Piece piece = squares[square_of_index64(square)];
    bool is_pawn = piece_role(piece) == PAWN;
    for (Bitboard steps = is_pawn ? bb_of(square + 8) : attacks64(piece, square, BB_ALL); steps;) {
        int next = bb_pop(&steps);
        bool is_inner = !(bb_of(next) & BB_END_RANKS);
        if (squares[square_of_index64(next)]) {
            continue;
        }
        bool is_enemy = is_pawn && random_below(random, 4);
        Role role = is_inner && random_below(random, is_enemy ? 2 : 8)
                        ? PAWN
                        : (Role)(KNIGHT + random_below(random, 5));
        squares[square_of_index64(next)] = piece_of(is_enemy ? BLACK : WHITE, role);
        LosingBoard board = losing_board_of(position);
        if (bb_count(board.men.colors[WHITE]) > 12 ||
            (!is_enemy && !shut_in(position, next, random))) {
            return false;
        }
    }
    return true;
}

// A random stalemate of White, with a caged piece.
static Position random_cage(Random *random) {
    for (;;) {
        Position position = position_of_board(&(LosingBoard){.en_passant = NO_SQUARE}, 0);
        int square = random_below(random, 64);
        position.squares[square_of_index64(square)] =
            piece_of(WHITE, (Role)(KNIGHT + random_below(random, 5)));
        if (shut_in(&position, square, random)) {
            LosingBoard board = losing_board_of(&position);
            if (is_stuck(&board, WHITE)) {
                return position;
            }
        }
    }
}

// Takes back a random move of the side that is not to move, perhaps a capture or a promotion.
static bool retract(Position *position, Random *random) {
    Color side = opponent_of(position->side);
    LosingBoard after = losing_board_of(position);
    for (int tries = 0; tries < 2000; tries++) {
        int from = random_below(random, 64);
        int to = random_below(random, 64);
        Position before = *position;
        Piece piece = before.squares[square_of_index64(to)];
        if (!(after.men.colors[side] & bb_of(to)) || before.squares[square_of_index64(from)]) {
            continue;
        }
        bool promotes = bb_of(to) & BB_END_RANKS && random_below(random, 2);
        Role taken = (Role)(random_below(random, 2) * (PAWN + random_below(random, 6)));
        before.side = side;
        before.squares[square_of_index64(from)] = promotes ? piece_of(side, PAWN) : piece;
        before.squares[square_of_index64(to)] = taken ? piece_of(position->side, taken) : 0;
        LosingBoard board = losing_board_of(&before);
        LosingMoves legal;
        if (board.men.pawns & BB_END_RANKS) {
            continue;
        }
        // Whether a capture was due does not matter to the bound.
        board.men.colors[position->side] &= bb_of(to);
        losing_list_moves(&board, &legal);
        if (losing_moves_have(&legal,
                              losing_move_of(from, to, promotes ? piece_role(piece) : NO_ROLE))) {
            *position = before;
            return true;
        }
    }
    return false;
}

static LosingBoard with_colors_swapped(const LosingBoard *board) {
    const Planes *men = &board->men;
    LosingBoard swapped = {.side = opponent_of(board->side), .en_passant = NO_SQUARE};
    swapped.men.colors[WHITE] = __builtin_bswap64(men->colors[BLACK]);
    swapped.men.colors[BLACK] = __builtin_bswap64(men->colors[WHITE]);
    swapped.men.pawns = __builtin_bswap64(men->pawns);
    swapped.men.knights = __builtin_bswap64(men->knights);
    swapped.men.diagonal = __builtin_bswap64(men->diagonal);
    swapped.men.straight = __builtin_bswap64(men->straight);
    swapped.men.kings = __builtin_bswap64(men->kings);
    return swapped;
}

static bool rules_out(const LosingBoard *board, int plies, Bitboard idle) {
    LosingBoard swapped = with_colors_swapped(board);
    bool is_ruled_out = length_rules_out(board, WHITE, plies, idle, &(uint64_t){0});
    assert_int_equal(
        length_rules_out(&swapped, BLACK, plies, __builtin_bswap64(idle), &(uint64_t){0}),
        is_ruled_out);
    return is_ruled_out;
}

// Where Black's move between these positions has landed, if it was idle.
static Bitboard idle_square(const LosingBoard *before, const LosingBoard *after) {
    Bitboard fronts = (before->men.pawns & before->men.colors[WHITE]) << 8;
    return after->men.colors[BLACK] & ~losing_occupied(before) & ~fronts;
}

TEST(the_bound_allows_every_way_into_a_cage) {
    enum { CAGES = 1000 };
    Random random = {2};
    int tight = 0;
    for (int i = 0; i < CASES(CAGES); i++) {
        Position position = random_cage(&random);
        LosingBoard after = losing_board_of(&position);
        Bitboard idle = 0;
        for (int plies = 0; plies <= 12 && (plies == 0 || retract(&position, &random)); plies++) {
            LosingBoard board = losing_board_of(&position);
            idle = idle_square(&board, &after) ? idle_square(&board, &after) : idle;
            if (rules_out(&board, plies, 0) || rules_out(&board, plies, idle)) {
                fail_msg("%s is stalemate in %d plies", fen_write(&position).text, plies);
            }
            tight += plies >= 2 && rules_out(&board, plies - 2, 0);
            after = board;
        }
    }
    assert_true(tight > CASES(CAGES));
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
        cmocka_unit_test(the_bound_allows_every_way_into_a_cage),
        cmocka_unit_test(lengths_agree_with_the_distances_to_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
