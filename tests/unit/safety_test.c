// "Is this series safe?" against a plain search on the reference rules.
#include "study/safety.h"

#include "support/support.h"

static Stop never;

static bool ref_has_won(const RefState *state, bool is_white) {
    return REF_SERIES.outcome(state).result == win_for(is_white ? WHITE : BLACK);
}

static bool ref_mates_within(const RefState *state, int moves) {
    MoveList legal;
    REF_SERIES.moves(state, &legal);
    for (int i = 0; moves > 0 && i < legal.count; i++) {
        RefState next = REF_SERIES.play(state, legal.moves[i]);
        if (next.number == state->number ? moves > 1 && ref_mates_within(&next, moves - 1)
                                         : ref_has_won(&next, state->is_white_to_move)) {
            return true;
        }
    }
    return false;
}

static void assert_mates(const Position *start, const MoveLine *line) {
    RefState state = ref_state_of(start);
    for (int i = 0; i < line->length; i++) {
        MoveList legal;
        REF_SERIES.moves(&state, &legal);
        assert_true(state.number == start->number && move_list_has(&legal, line->moves[i]));
        state = REF_SERIES.play(&state, line->moves[i]);
    }
    assert_true(ref_has_won(&state, start->side == WHITE));
}

static bool judge(Position start, const char *moves, Color defender, uint64_t nodes,
                  Safety *safety) {
    History line = history_of(start, moves);
    bool is_done = safety_judge(&line, defender, &(MateRequest){.nodes = nodes, .stop = &never},
                                safety, &(Error){""});
    history_free(&line);
    return is_done;
}

static void check_threats(const Safety *safety) {
    for (int i = 0; i < safety->threat_count; i++) {
        const MoveLine *threat = &safety->threats[i];
        Position start = safety_threat_start(safety, threat);
        assert_mates(&start, threat);
        assert_in_range(threat->length, i > 0 ? threat[-1].length : 1,
                        safety->position.number + THREAT_HORIZON);
    }
    bool is_in_time =
        safety->threat_count > 0 && safety->threats[0].length <= safety->position.number;
    assert_int_equal(is_in_time, safety->answer.verdict == MATE_FOUND);
}

TEST(verdicts_and_threats_agree_with_the_reference) {
    const Rules *const variants[] = {&ITALIAN_RULES, &SCOTTISH_RULES, &TREMENDOUS_RULES};
    Random random = {7};
    int verdicts[3] = {0};
    int later_threats = 0;
    for (int i = 0; i < 60; i++) {
        Position start = random_setup(variants[i % 3], "QRNqrn", 6, 5, &random);
        start.number = 1;
        start.played = start.clock = 0;
        Safety safety;
        if (!judge(start, "", start.side, 20000, &safety)) {
            assert_true(start.rules->in_check(&start) || moves_of(&start).count == 0 ||
                        start.rules->is_dead(&start));
            continue;
        }
        RefState passed = ref_state_of(&start);
        passed.is_white_to_move = !passed.is_white_to_move;
        passed.number = 2;
        assert_int_equal(safety.answer.verdict,
                         ref_mates_within(&passed, 2) ? MATE_FOUND : MATE_NONE);
        if (safety.answer.verdict == MATE_FOUND) {
            assert_mates(&safety.position, &safety.answer.line);
        }
        check_threats(&safety);
        verdicts[safety.answer.verdict]++;
        later_threats += safety.threat_count > 1;
    }
    assert_true(verdicts[MATE_FOUND] > 0 && verdicts[MATE_NONE] > 0 && later_threats > 0);
}

TEST(an_italian_threat_is_without_its_waiting_moves) {
    Safety safety;
    Position start = position_in(&ITALIAN_RULES, "7k/8/8/8/8/8/8/KRR5 b - - 0 8");
    assert_true(judge(start, "", BLACK, 20000, &safety));
    assert_int_equal(safety.answer.line.length, 9);
    assert_int_equal(safety.threats[0].length, 2);
}

TEST(only_the_double_steps_of_the_defender_can_be_captured) {
    Safety safety;
    Position start = position_in(&ITALIAN_RULES, "7k/3p4/8/4P3/pP6/8/8/K7 b - b3 0 4");
    assert_true(judge(start, "", BLACK, 100, &safety));
    assert_int_equal(safety.position.en_passant, 0);
    assert_true(judge(start, "d5", BLACK, 100, &safety));
    assert_int_equal(safety.position.en_passant, 1 << 3);
}

int main(void) {
    stop_reset(&never);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_and_threats_agree_with_the_reference),
        cmocka_unit_test(an_italian_threat_is_without_its_waiting_moves),
        cmocka_unit_test(only_the_double_steps_of_the_defender_can_be_captured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
