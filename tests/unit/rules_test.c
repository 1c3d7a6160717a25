// The fast rules against the reference, in seeded random games.
#include "base/simd.h"
#include "core/perft.h"
#include "notation/fen.h"
#include "support/support.h"

typedef struct Coverage {
    int reasons[REASON_SERIES_LIMIT + 1];
    int en_passants;
    int double_en_passants; // at the start of a series
    int castlings;
    int promotions;
    int early_ends; // of a series, by a check that is no mate
} Coverage;

static void assert_same_moves(const MoveList *fast, const MoveList *slow, const char *fen) {
    bool is_same = fast->count == slow->count;
    for (int i = 0; is_same && i < slow->count; i++) {
        is_same = move_list_has(fast, slow->moves[i]);
    }
    if (!is_same) {
        fail_msg("%d moves, but %d or others by the reference: %s", fast->count, slow->count, fen);
    }
}

static void assert_same_moves_to(const Position *position, Square to, MoveList slow,
                                 const char *fen) {
    int count = 0;
    for (int i = 0; i < slow.count; i++) {
        if (slow.moves[i].to == to) {
            slow.moves[count++] = slow.moves[i];
        }
    }
    slow.count = count;
    MoveList fast;
    ASSERT_SUCCEEDS(position_moves(position, to, &fast, &error));
    assert_same_moves(&fast, &slow, fen);
}

static void assert_same_state(const Position *position, const RefState *slow, MoveList *moves,
                              Coverage *coverage) {
    const RefGame *reference = ref_game_for(position->rules);
    char fen[400];
    ref_write_fen(slow, fen);
    assert_string_equal(fen_write(position).text, fen);
    Position read = position_in(position->rules, fen);
    assert_int_equal(position_key(&read), position_key(position));
    reference->moves(slow, moves);
    MoveList fast = moves_of(position);
    assert_same_moves(&fast, moves, fen);
    Outcome outcome = outcome_of(position);
    Outcome expected = reference->outcome(slow);
    assert_int_equal(outcome.result, expected.result);
    assert_int_equal(outcome.reason, expected.reason);
    assert_int_equal(position->rules->is_dead(position), reference->is_dead(slow));
    coverage->reasons[outcome.reason]++;
    coverage->reasons[REASON_DEAD_POSITION] += reference->is_dead(slow);
    coverage->en_passants += position->en_passant != 0;
    coverage->double_en_passants +=
        position->played == 0 && __builtin_popcount(position->en_passant) > 1;
}

static void count_move(const Position *position, Move move, Coverage *coverage) {
    Position after = *position;
    after.rules->play(&after, move);
    coverage->castlings +=
        piece_role(position->squares[move.from]) == KING && square_distance(move.from, move.to) > 1;
    coverage->promotions += move.promotion != NO_ROLE;
    coverage->early_ends += position_moves_left(position) > 1 && after.played == 0 &&
                            outcome_of(&after).result == RESULT_NONE;
}

static Coverage compare_games(const Rules *rules, int games, int max_plies) {
    Random random = {2};
    Coverage coverage = {0};
    for (int game = 0; game < games; game++) {
        Position position = random_start(rules, game, &random);
        RefState slow = ref_state_of(&position);
        MoveList moves;
        assert_same_state(&position, &slow, &moves, &coverage);
        for (int ply = 0; ply < max_plies && moves.count > 0; ply++) {
            Move move = moves.moves[random_below(&random, moves.count)];
            assert_same_moves_to(&position, move.to, moves, fen_write(&position).text);
            count_move(&position, move, &coverage);
            rules->play(&position, move);
            slow = ref_game_for(rules)->play(&slow, move);
            assert_same_state(&position, &slow, &moves, &coverage);
        }
    }
    return coverage;
}

TEST(losing_games_equal_the_reference) {
    Coverage coverage = compare_games(&LOSING_RULES, 400, 100);
    assert_true(coverage.reasons[REASON_NO_PIECES] && coverage.reasons[REASON_STALEMATE] &&
                coverage.reasons[REASON_DEAD_POSITION] && coverage.en_passants);
}

TEST(tremendous_games_equal_the_reference) {
    Coverage coverage = compare_games(&TREMENDOUS_RULES, 48, 60);
    assert_true(coverage.reasons[REASON_NONE] > 1000);
}

static Coverage compare_progressive_games(const Rules *rules) {
    Coverage coverage = compare_games(rules, 200, 30);
    assert_true(coverage.castlings && coverage.promotions && coverage.double_en_passants &&
                coverage.reasons[REASON_CHECKMATE]);
    return coverage;
}

TEST(progressive_games_equal_the_reference) {
    assert_int_equal(compare_progressive_games(&ITALIAN_RULES).early_ends, 0);
    assert_true(compare_progressive_games(&SCOTTISH_RULES).early_ends > 0);
}

static Coverage compare_endings(const Rules *rules, const char *letters) {
    Random random = {3};
    Coverage coverage = {0};
    for (int i = 0; i < 4000; i++) {
        Position position = random_setup(rules, letters, 1 + i % 9, 3 + i % 2, &random);
        RefState slow = ref_state_of(&position);
        MoveList moves;
        assert_same_state(&position, &slow, &moves, &coverage);
    }
    assert_true(coverage.reasons[REASON_CHECKMATE] && coverage.reasons[REASON_STALEMATE] &&
                coverage.reasons[REASON_DEAD_POSITION]);
    return coverage;
}

TEST(series_endings_equal_the_reference) {
    const Reason progressive = REASON_PROGRESSIVE_CHECKMATE;
    assert_true(compare_endings(&TREMENDOUS_RULES, "NBRQnbrq").reasons[progressive]);
    assert_true(compare_endings(&ITALIAN_RULES, "PNBRQpnbrq").reasons[progressive]);
    assert_false(compare_endings(&SCOTTISH_RULES, "PNBRQpnbrq").reasons[progressive]);
}

static uint64_t reference_perft(const RefGame *reference, const RefState *slow, int depth) {
    MoveList moves;
    reference->moves(slow, &moves);
    uint64_t count = 0;
    for (int i = 0; i < moves.count; i++) {
        RefState next = reference->play(slow, moves.moves[i]);
        count += depth == 1 ? 1 : reference_perft(reference, &next, depth - 1);
    }
    return count;
}

// Perft runs on the packed boards, which play their moves with code of their own.
static void compare_perft(const Position *position, int depth) {
    RefState slow = ref_state_of(position);
    uint64_t count;
    ASSERT_SUCCEEDS(position->rules->perft(position, depth, &count, &error));
    assert_int_equal(count, reference_perft(ref_game_for(position->rules), &slow, depth));
}

TEST(packed_boards_count_as_the_reference_does) {
    Random random = {4};
    for (int i = 0; i < 120; i++) {
        Position losing = random_start(&LOSING_RULES, i, &random);
        if (outcome_of(&losing).result == RESULT_NONE) {
            compare_perft(&losing, 3);
        }
    }
    for (int i = 0; i < 60; i++) {
        Position tremendous = random_setup(&TREMENDOUS_RULES, "NBRQnbrq", 6, 4, &random);
        compare_perft(&tremendous, 2);
    }
    for (int i = 0; i < 32; i++) {
        Position progressive =
            random_start(i % 2 ? &ITALIAN_RULES : &SCOTTISH_RULES, i / 2, &random);
        compare_perft(&progressive, 3);
    }
}

static uint64_t perft_with(const Position *position, int depth, int threads, int hash_mb) {
    Stop stop;
    stop_reset(&stop);
    PerftRequest request = {depth, threads, hash_mb, &stop};
    PerftCounts counts;
    ASSERT_SUCCEEDS(perft_count(position, &request, &counts, &error));
    return counts.total;
}

TEST(threads_and_a_cache_change_no_count) {
    Position losing = fen_start_position(&LOSING_RULES);
    assert_int_equal(perft_with(&losing, 0, 1, 0), 1);
    assert_int_equal(perft_with(&losing, 5, 1, 0), 2732672);
    assert_int_equal(perft_with(&losing, 5, 3, 1), 2732672);
    Position series = position_with("Ka1 Nb1 kc4 nd4", "w - - 0 2");
    assert_int_equal(perft_with(&series, 6, 2, 1), perft_with(&series, 6, 1, 0));
}

TEST(the_environment_can_ask_for_the_portable_path) {
    if (!getenv("TREMOLO_SIMD")) {
        skip();
    }
    assert_string_equal(simd_path_name(), "portable");
}

TEST(antichess960_numbers_follow_scharnagl) {
    static const struct {
        int number;
        const char *rank;
    } KNOWN[] = {{0, "bbqnnrkr/"}, {518, "rnbqkbnr/"}, {959, "rkrnnqbb/"}};
    for (int i = 0; i < COUNT_OF(KNOWN); i++) {
        Position position = antichess960_position(KNOWN[i].number);
        assert_memory_equal(fen_write(&position).text, KNOWN[i].rank, 9);
    }
    uint64_t keys[ANTICHESS960_COUNT];
    for (int number = 0; number < ANTICHESS960_COUNT; number++) {
        Position position = antichess960_position(number);
        keys[number] = position_key(&position);
        for (int earlier = 0; earlier < number; earlier++) {
            assert_true(keys[earlier] != keys[number]);
        }
    }
}

TEST(pawns_move_in_a_variant_without_castling) {
    Rules rules = SCOTTISH_RULES;
    rules.has_castling = false;
    Position start = fen_start_position(&rules);
    assert_int_equal(start.castling, 0);
    assert_int_equal(moves_of(&start).count, 20);
}

enum { LONG_GAME = 300 };

// Plays on at random, and notes the position after each number of moves.
static void lengthen(History *history, Position *positions, Random *random) {
    positions[history->count] = history->position;
    for (MoveList moves;
         history->count < LONG_GAME && (moves = moves_of(&history->position)).count;) {
        ASSERT_SUCCEEDS(
            history_play(history, moves.moves[random_below(random, moves.count)], &error));
        positions[history->count] = history->position;
    }
}

TEST(a_history_goes_back_to_any_of_its_positions) {
    static Position positions[LONG_GAME + 1];
    Random random = {7};
    History game = history_of(fen_start_position(&TREMENDOUS_RULES), "");
    History copy = {0};
    for (size_t kept = 0; kept <= LONG_GAME; kept += 64) {
        history_truncate(&game, kept);
        lengthen(&game, positions, &random);
        assert_int_equal(game.count, LONG_GAME);
        ASSERT_SUCCEEDS(history_copy(&copy, &game, &error));
        for (size_t count = LONG_GAME; count > 0; count--) {
            history_truncate(&copy, count);
            assert_string_equal(fen_write(&copy.position).text, fen_write(&positions[count]).text);
            const Position *turn = &positions[history_last_turn(&copy)];
            assert_true(turn->played == 0 && turn->number == positions[count - 1].number);
        }
    }
    history_free(&copy);
    history_free(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(losing_games_equal_the_reference),
        cmocka_unit_test(tremendous_games_equal_the_reference),
        cmocka_unit_test(progressive_games_equal_the_reference),
        cmocka_unit_test(series_endings_equal_the_reference),
        cmocka_unit_test(packed_boards_count_as_the_reference_does),
        cmocka_unit_test(threads_and_a_cache_change_no_count),
        cmocka_unit_test(the_environment_can_ask_for_the_portable_path),
        cmocka_unit_test(antichess960_numbers_follow_scharnagl),
        cmocka_unit_test(pawns_move_in_a_variant_without_castling),
        cmocka_unit_test(a_history_goes_back_to_any_of_its_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
