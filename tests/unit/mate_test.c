#include <string.h>

#include "notation/fen.h"
#include "series/mate/finder.h"
#include "series/mate/searches.h"
#include "support/support.h"

enum { MAX_SHORT = 4, MAX_FOUND = 200000 };

static const Rules *const SERIES_GAMES[] = {&TREMENDOUS_RULES, &ITALIAN_RULES, &SCOTTISH_RULES};

static MateRequest request_for(const Position *position, uint64_t nodes) {
    static Stop stop;
    stop_reset(&stop);
    return (MateRequest){.position = position, .nodes = nodes, .stop = &stop};
}

static void assert_reference_mate(const Position *position, const Move *moves, int count) {
    RefState slow = ref_state_of(position);
    for (int i = 0; i < count; i++) {
        MoveList legal;
        REF_SERIES.moves(&slow, &legal);
        assert_true(slow.is_white_to_move == (position->side == WHITE) &&
                    move_list_has(&legal, moves[i]));
        slow = REF_SERIES.play(&slow, moves[i]);
    }
    assert_int_equal(REF_SERIES.outcome(&slow).result, win_for(position->side));
}

static const MateAnswer *find(MateRequest request) {
    static MateAnswer answer;
    ASSERT_SUCCEEDS(mate_find(&request, &answer, &error));
    if (answer.verdict == MATE_FOUND) {
        assert_reference_mate(request.position, answer.line.moves, answer.line.length);
    }
    return &answer;
}

// A set of moves, as sorted numbers.
typedef struct MoveBag {
    int codes[MAX_SHORT];
} MoveBag;

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static MoveBag bag_of(const Move *moves, int count) {
    MoveBag bag = {{0}};
    for (int i = 0; i < count; i++) {
        bag.codes[i] = 1 << 24 | moves[i].promotion << 16 | moves[i].from << 8 | moves[i].to;
    }
    qsort(bag.codes, MAX_SHORT, sizeof(int), compare_ints);
    return bag;
}

// Every order of every mate, by trying all series.
typedef struct AllMates {
    int count;
    int shortest;
    Move line[MAX_SHORT];
    MoveBag bags[MAX_FOUND];
} AllMates;

static void enumerate_mates(AllMates *all, const Position *position, int played) {
    MoveList moves = moves_of(position);
    for (int i = 0; i < moves.count; i++) {
        Position next = *position;
        next.rules->play(&next, all->line[played] = moves.moves[i]);
        if (next.side == position->side) {
            enumerate_mates(all, &next, played + 1);
        } else if (next.rules->in_check(&next) && outcome_of(&next).result != RESULT_NONE) {
            assert_true(all->count < MAX_FOUND);
            all->bags[all->count++] = bag_of(all->line, played + 1);
            all->shortest = min_int(all->shortest, played + 1);
        }
    }
}

static void assert_list_agrees(const Position *position, const AllMates *all) {
    MateRequest request = request_for(position, 0);
    Solutions list = {0};
    ASSERT_SUCCEEDS(solutions_find(&request, &list, &error));
    assert_true(list.is_complete);
    int64_t total = 0;
    for (const Solution *solution = list.items; solution < list.items + list.count; solution++) {
        const Move *moves = &list.moves[solution->first_move];
        MoveBag bag = bag_of(moves, solution->length);
        int orders = 0;
        for (int i = 0; i < all->count; i++) {
            orders += memcmp(&bag, &all->bags[i], sizeof bag) == 0;
        }
        assert_int_equal(solution->orders, orders);
        total += orders;
        if (solution == list.items) {
            assert_int_equal(solution->length, all->shortest);
            assert_reference_mate(position, moves, solution->length);
        }
    }
    assert_int_equal(total, all->count);
    solutions_free(&list);
}

static Position small_problem(int index, Random *random) {
    const Rules *rules = SERIES_GAMES[index % 3];
    bool is_large = rules->size == 16;
    int men = 2 + random_below(random, is_large ? 6 : 10);
    Position position = index % 5 == 0 && !is_large
                            ? random_start(rules, random_below(random, 7), random)
                            : random_setup(rules, is_large ? "NNBBRQnbrq" : "PPPNBRQppnbrq", men,
                                           3 + random_below(random, 4), random);
    position.played = index % 4 == 1 && !rules->in_check(&position) ? 2 : 0;
    int left = 1 + random_below(random, MAX_SHORT);
    position.number = position.played + left;
    int choices = moves_of(&position).count;
    position.number = position.played + min_int(left, choices < 12 ? 4 : choices < 36 ? 3 : 2);
    ASSERT_SUCCEEDS(rules->validate(&position, &error));
    return position;
}

TEST(verdicts_and_lists_agree_with_exhaustive_search) {
    static AllMates all;
    Random random = {20};
    int mates = 0;
    for (int i = 0; i < CASES(450); i++) {
        Position position = small_problem(i, &random);
        all.count = 0;
        all.shortest = MAX_SHORT;
        enumerate_mates(&all, &position, 0);
        MateRequest request = request_for(&position, 0);
        request.wants_shortest = true;
        request.threads = 1 + i % 2;
        const MateAnswer *answer = find(request);
        assert_int_equal(answer->verdict, all.count ? MATE_FOUND : MATE_NONE);
        assert_true(!all.count || (answer->is_shortest && answer->line.length == all.shortest));
        assert_list_agrees(&position, &all);
        mates += all.count > 0;
    }
    assert_in_range(mates, CASES(60), CASES(390));
}

// Long mates are out of the reach of enumeration, but they too must never be ruled out.
TEST(the_lower_bound_allows_every_part_of_every_mate) {
    Random random = {21};
    int long_mates = 0;
    for (int i = 0; i < CASES(300); i++) {
        Position position = random_start(SERIES_GAMES[i % 3], i / 3, &random);
        position.number = 5 + i % 8;
        const MateAnswer *answer = find(request_for(&position, 4000));
        SeriesBoard board = series_board_of(&position);
        for (int played = 0; played < answer->line.length; played++) {
            assert_true(bound_allows_mate(&board, answer->line.length - played));
            series_play_any(&board, answer->line.moves[played]);
        }
        long_mates += answer->line.length > MAX_SHORT;
    }
    assert_true(long_mates > CASES(60));
}

// Mates of up to `moves` by the slow rules, wherever in the series they come.
static int reference_shortest(const RefState *state, int moves) {
    MoveList legal;
    REF_SERIES.moves(state, &legal);
    int shortest = moves + 1;
    for (int i = 0; i < legal.count && shortest > 1; i++) {
        RefState next = REF_SERIES.play(state, legal.moves[i]);
        if (next.is_white_to_move != state->is_white_to_move) {
            Result won = win_for(state->is_white_to_move ? WHITE : BLACK);
            shortest = REF_SERIES.outcome(&next).result == won ? 1 : shortest;
        } else if (shortest > 2) {
            shortest = 1 + reference_shortest(&next, shortest - 2);
        }
    }
    return shortest;
}

static void assert_none_within_is_true(Position position) {
    RefState slow = ref_state_of(&position);
    int left = position.number - position.played;
    int shortest = reference_shortest(&slow, left);
    for (uint64_t nodes = 30; nodes < 3000; nodes *= 3) {
        assert_in_range(find(request_for(&position, nodes))->none_within, 0, shortest - 1);
    }
    MateRequest request = request_for(&position, 0);
    request.wants_shortest = true;
    const MateAnswer *answer = find(request);
    assert_int_equal(answer->verdict, shortest <= left ? MATE_FOUND : MATE_NONE);
    assert_int_equal(answer->none_within, shortest - 1);
}

TEST(none_within_agrees_with_the_reference_rules) {
    Random random = {22};
    for (int i = 0; i < CASES(150); i++) {
        Position position = small_problem(i, &random);
        position.number =
            min_int(position.number, position.played + 2 + (position.rules->size == 8));
        assert_none_within_is_true(position);
    }
}

static void assert_prepares(const SeriesBoard *board, Move move) {
    MovesByOrigin skipped;
    skipped.origins = BB256_NONE;
    Preparations preparations;
    preparations_find(&preparations, board, &skipped);
    assert_true(preparations_have(&preparations, board, move));
    ChessMoves moves;
    series_chess_moves(board, &moves);
    MoveCursor cursor = move_cursor_of(board, &moves.quiet);
    for (Move other; move_cursor_next(&cursor, &other);) {
        if (!other.promotion && !move_equals(other, move)) {
            moves_by_origin_add(&skipped, other);
        }
    }
    preparations_find(&preparations, board, &skipped);
    assert_true(preparations_have(&preparations, board, move));
}

static void assert_not_pruned(const SeriesBoard *boards, const Move *moves, int count) {
    for (int i = 0; i < count; i++) {
        assert_true(bound_allows_mate(&boards[i], count - i));
    }
    MovesByOrigin skipped;
    skipped.origins = BB256_NONE;
    Preparations last;
    preparations_find(&last, &boards[count - 1], &skipped);
    assert_true(last.may_mate_at_once);
    assert_false(check_is_escaped(&boards[count - 1], moves[count - 1]));
    if (count > 1) {
        assert_prepares(&boards[count - 2], moves[count - 2]);
    }
}

TEST(rare_preparations_are_not_pruned) {
    static const char *const MATES[][2] = {
        // One of two blockers captures the other, and then discovers the check.
        {"7k/7p/5p2/4P3/8/8/8/B3K3 w - - 0 2", "e5f6 f6f7"},
        {"7k/7p/5p2/4K3/8/8/8/B7 w - - 0 2", "e5f6 f6f7"},
        // The rear piece retreats along its line.
        {"2k2K2/2PR4/1pP3p1/3P1BR1/1pp5/8/3r3P/8 w - - 0 2", "f5h3 d7e7"},
        // The king steps out of the way of the check, or of the piece that gives it.
        {"6k1/5ppp/8/8/8/8/K7/R7 w - - 0 2", "a2b2 a1a8"},
        // A pawn goes on to promote to a knight.
        {"6nr/6pk/5Ppp/8/8/8/8/K7 w - - 0 2", "f6f7 f7f8n"},
    };
    for (int i = 0; i < 2 * COUNT_OF(MATES); i++) {
        Position start = position_in(SERIES_GAMES[1 + i % 2], MATES[i / 2][0]);
        History history = history_of(start, MATES[i / 2][1]);
        Move moves[] = {history.steps[0].move, history.steps[1].move};
        assert_reference_mate(&start, moves, 2);
        SeriesBoard boards[2] = {series_board_of(&start), series_board_of(&start)};
        series_play(&boards[1], moves[0], false);
        assert_not_pruned(boards, moves, 2);
        history_free(&history);
    }
}

static Move random_move(const SeriesBoard *board, const MoveSet *set, Random *random) {
    MoveCursor cursor = move_cursor_of(board, set);
    Move move = {0};
    for (int skipped = random_below(random, set->count); skipped >= 0; skipped--) {
        move_cursor_next(&cursor, &move);
    }
    return move;
}

// Walks at random, and at each step tries every check. Returns how many of those were mate.
static int walk_to_mates(SeriesWorker *worker, const Position *start, Random *random) {
    enum { STEPS = 6 };
    SeriesBoard boards[STEPS + 1] = {series_board_of(start)};
    Move line[STEPS];
    int mates = 0;
    for (int step = 0; step < STEPS; step++) {
        ChessMoves moves;
        series_chess_moves(&boards[step], &moves);
        MoveCursor cursor = move_cursor_of(&boards[step], &moves.checks);
        while (move_cursor_next(&cursor, &line[step])) {
            if (check_mates(worker, &boards[step], line[step]) == TRI_YES) {
                assert_not_pruned(boards, line, step + 1);
                mates++;
            }
        }
        if (moves.quiet.count == 0) {
            break;
        }
        line[step] = random_move(&boards[step], &moves.quiet, random);
        boards[step + 1] = boards[step];
        series_play(&boards[step + 1], line[step], false);
    }
    return mates;
}

// Crowded boards bring the rare mates: by pins, cross-checks, discoveries and promotions.
TEST(no_mate_in_a_crowd_is_pruned) {
    static const char *const ARMIES[] = {"NBRQnnbbrrqq", "NBRnbrq", "PPPNBRQpppnbrq",
                                         "PPNBRppnnbbrrq"};
    Random random = {23};
    Stop stop;
    stop_reset(&stop);
    SeriesWorker worker = series_worker_of(1);
    worker.budget = budget_share(&stop, 0, 1, NULL);
    int mates = 0;
    for (int i = 0; i < CASES(6000); i++) {
        const Rules *rules = SERIES_GAMES[i % 3];
        int side = 4 + random_below(&random, 5);
        Position position =
            i % 7 == 0 ? random_start(rules, random_below(&random, 60), &random)
                       : random_setup(rules, ARMIES[i % 2 + 2 * (rules->size == 8)],
                                      3 + random_below(&random, side * side / 3), side, &random);
        position.number = position.played + 20;
        for (int walk = 0; walk < 30; walk++) {
            mates += walk_to_mates(&worker, &position, &random);
        }
    }
    series_worker_free(&worker);
    assert_true(mates > CASES(6000));
}

TEST(castling_and_en_passant_are_not_pruned) {
    static const char *const FENS[] = {
        "4rkr1/4p1p1/8/8/8/8/8/4KB1R w K - 0 2", // castling checks
        "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 2",  // and may come first
        "8/8/8/8/8/6P1/8/R3K1k1 w Q - 0 2",      // or check along the rank
        "2rkr3/2p1p3/8/8/8/8/8/RN2K3 w Q - 0 2", // on the long side
        "6rk/6pp/8/4Pp2/8/8/B7/K3R3 w - f6 0 2", // en passant opens a file
        "6nb/6pk/7p/5Pp1/8/8/8/KB6 w - g6 0 2",  // or gives a double check
    };
    for (int i = 0; i < 4 * COUNT_OF(FENS); i++) {
        Position position = position_in(SERIES_GAMES[1 + i % 2], FENS[i / 4]);
        position.number += i / 2 % 2;
        assert_none_within_is_true(position);
    }
}

// Returns how many moves made way.
static int follow_route(DistanceMap *map, Role role, Square square, Random *random) {
    SeriesBoard end = *map->masks->board;
    MacroMove route;
    MacroMove played;
    if (!route_trace(map, role, square, &(RouteHints){.random = random}, &route) ||
        !route_follow(&end, &route, random, &played)) {
        return 0;
    }
    SeriesBoard board = *map->masks->board;
    for (int i = 0; i < played.count; i++) {
        assert_true(move_is_available(&board, played.moves[i], false));
        series_play(&board, played.moves[i], false);
    }
    return played.count - route.count;
}

TEST(routes_through_a_packed_army_are_legal) {
    Random random = {24};
    Position position = fen_start_position(&TREMENDOUS_RULES);
    position.number = MAX_SERIES;
    SeriesBoard board = series_board_of(&position);
    int asides = 0;
    for (int step = 0; step < 150; step++) {
        TravelMasks masks;
        DistanceMap map;
        travel_masks_init(&masks, &board);
        distance_map_start(&map, &masks, NO_SQUARE);
        for (Role role = KNIGHT; role <= QUEEN; role++) {
            FOR_EACH_SQUARE(square, squares_within(&map, 6)->squares[role]) {
                asides += follow_route(&map, role, square, &random);
            }
        }
        ChessMoves moves;
        series_chess_moves(&board, &moves);
        series_play(&board, random_move(&board, &moves.quiet, &random), false);
    }
    assert_true(asides > 10000);
}

TEST(another_route_is_another_solution) {
    Position position = position_in(&ITALIAN_RULES, "5K1k/7p/8/8/8/8/3N4/8 w - - 0 3");
    MateRequest request = request_for(&position, 0);
    Solutions list = {0};
    ASSERT_SUCCEEDS(solutions_find(&request, &list, &error));
    assert_true(list.is_complete);
    assert_int_equal(list.count, 6);
    solutions_free(&list);
}

TEST(a_list_that_is_cut_short_says_so_and_keeps_a_mate) {
    Position position = position_with("Ka1 Qb1 Rc2 Rd3 kh16", "w - - 0 9");
    MateRequest request = request_for(&position, 20000);
    Solutions list = {0};
    ASSERT_SUCCEEDS(solutions_find(&request, &list, &error));
    assert_true(!list.is_complete && list.count > 0);
    for (size_t i = 0; i < list.count; i++) {
        assert_reference_mate(&position, &list.moves[list.items[i].first_move],
                              list.items[i].length);
    }
    solutions_free(&list);
}

TEST(running_out_of_nodes_proves_nothing) {
    Position position = fen_start_position(&TREMENDOUS_RULES);
    position.number = 8;
    for (uint64_t nodes = 1; nodes < 20000; nodes *= 3) {
        assert_int_equal(find(request_for(&position, nodes))->verdict, MATE_UNKNOWN);
    }
}

TEST(an_italian_mate_waits_for_the_last_move) {
    for (int series = 998; series <= MAX_SERIES; series++) {
        Position position = position_in(&ITALIAN_RULES, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
        position.number = series;
        assert_int_equal(find(request_for(&position, 200000))->line.length, series);
    }
}

// The knight needs an odd number of moves, and nothing else can move.
TEST(an_italian_mate_may_exist_only_in_the_shorter_series) {
    for (int series = 1; series <= 3; series++) {
        Position position = position_in(&ITALIAN_RULES, "1r4rk/6pp/8/4N3/8/p7/P7/K7 w - - 0 1");
        position.number = series;
        assert_int_equal(find(request_for(&position, 0))->verdict,
                         series % 2 ? MATE_FOUND : MATE_NONE);
        position.rules = &SCOTTISH_RULES;
        assert_int_equal(find(request_for(&position, 0))->verdict, MATE_FOUND);
    }
}

TEST(the_full_army_is_mated_in_a_long_series) {
    Position position = fen_start_position(&TREMENDOUS_RULES);
    position.number = 200;
    assert_int_equal(find(request_for(&position, 200000))->verdict, MATE_FOUND);
}

TEST(too_little_force_is_proved_at_any_length) {
    static const char *const ARMIES[] = {"Ka1 kh16 qp15", "Ka1 Nb1 kh16", "Ka1 Bb1 Bd1 kh16"};
    for (int i = 0; i < COUNT_OF(ARMIES); i++) {
        Position position = position_with(ARMIES[i], "w - - 0 999");
        assert_int_equal(find(request_for(&position, 200000))->verdict, MATE_NONE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_and_lists_agree_with_exhaustive_search),
        cmocka_unit_test(the_lower_bound_allows_every_part_of_every_mate),
        cmocka_unit_test(none_within_agrees_with_the_reference_rules),
        cmocka_unit_test(rare_preparations_are_not_pruned),
        cmocka_unit_test(no_mate_in_a_crowd_is_pruned),
        cmocka_unit_test(castling_and_en_passant_are_not_pruned),
        cmocka_unit_test(routes_through_a_packed_army_are_legal),
        cmocka_unit_test(another_route_is_another_solution),
        cmocka_unit_test(a_list_that_is_cut_short_says_so_and_keeps_a_mate),
        cmocka_unit_test(running_out_of_nodes_proves_nothing),
        cmocka_unit_test(an_italian_mate_waits_for_the_last_move),
        cmocka_unit_test(an_italian_mate_may_exist_only_in_the_shorter_series),
        cmocka_unit_test(the_full_army_is_mated_in_a_long_series),
        cmocka_unit_test(too_little_force_is_proved_at_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
