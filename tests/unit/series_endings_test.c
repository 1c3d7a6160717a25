// The exact endings of the series games, against a plain search on the reference rules.
#include <string.h>
#include <xxhash.h>

#include "engine/engine.h"
#include "series/solve/solver.h"
#include "support/support.h"

enum { MEMO_SIZE = 1 << 20, HASH_MB = 128 };

static Stop stop;

// Whether the side with the men mates within `depth` of its series, by trying every move.
static bool ref_wins(const RefState *state, bool white_attacks, int depth) {
    static uint64_t memo[MEMO_SIZE];
    if (depth == 0 && state->is_white_to_move == white_attacks) {
        return false;
    }
    const int fields[] = {state->variant, state->is_white_to_move, state->number, state->played,
                          depth};
    uint64_t seed = XXH3_64bits_withSeed(fields, sizeof fields, XXH3_64bits(state->castling, 4));
    uint64_t key = XXH3_64bits_withSeed(state->cells, sizeof state->cells, seed) & ~UINT64_C(1);
    uint64_t *entry = &memo[key / 2 % MEMO_SIZE];
    if ((*entry & ~UINT64_C(1)) == key) {
        return *entry & 1;
    }
    bool attacks = state->is_white_to_move == white_attacks;
    bool wins = !attacks && REF_SERIES.outcome(state).result == win_for(!white_attacks);
    if (depth > 0 && !wins) {
        MoveList moves;
        REF_SERIES.moves(state, &moves);
        wins = !attacks && moves.count > 0;
        for (int i = 0; i < moves.count && wins != attacks; i++) {
            RefState next = REF_SERIES.play(state, moves.moves[i]);
            wins = ref_wins(&next, white_attacks, depth - (attacks && next.played == 0));
        }
    }
    *entry = key | wins;
    return wins;
}

// The line must be legal, and fill the series unless the game ends.
static RefState ref_play_series(const Position *position, const Move *moves, int count) {
    RefState slow = ref_state_of(position);
    for (int i = 0; i < count; i++) {
        MoveList legal;
        REF_SERIES.moves(&slow, &legal);
        assert_true(slow.number == position->number && move_list_has(&legal, moves[i]));
        slow = REF_SERIES.play(&slow, moves[i]);
    }
    assert_true(slow.number > position->number || REF_SERIES.outcome(&slow).result == RESULT_DRAW);
    return slow;
}

static SeriesValue solve_within(Position position, TenSeries ten_series, uint64_t nodes) {
    History history = history_of(position, "");
    history.ten_series = ten_series;
    stop_reset(&stop);
    SeriesSolveRequest request = {&history, .hash_mb = HASH_MB, .nodes = nodes, .stop = &stop};
    SeriesSolution solution;
    ASSERT_SUCCEEDS(series_solve(&request, &solution, &error));
    history_free(&history);
    return solution.value;
}

static SeriesValue solve(Position position) {
    return solve_within(position, TEN_SERIES_OFF, 0);
}

static Color attacker_of(const Position *position) {
    RefState slow = ref_state_of(position);
    return ref_count(&slow, "PNBRQ", -1) > 0 ? WHITE : BLACK;
}

// Compares the value, and what the line keeps of it, as far as `depth`. Returns the series to mate.
static int compare(Position position, int depth) {
    SeriesValue value = solve(position);
    bool white_attacks = attacker_of(&position) == WHITE;
    bool attacks = position.side == attacker_of(&position);
    Verdict decisive = attacks ? VERDICT_WIN : VERDICT_LOSS;
    assert_int_equal(value.verdict, value.wins_in ? decisive : VERDICT_DRAW);
    RefState start = ref_state_of(&position);
    RefState end = ref_play_series(&position, value.line.moves, value.line.length);
    for (int series = 1; series <= depth; series++) {
        bool wins = value.wins_in > 0 && value.wins_in <= series;
        if (ref_wins(&start, white_attacks, series) != wins ||
            ref_wins(&end, white_attacks, series - (end.played == 0 && attacks)) != wins) {
            char fen[400];
            ref_write_fen(&start, fen);
            fail_msg("%s, %s: wrong within %d series", position.rules->name, fen, series);
        }
        if (wins) {
            break;
        }
    }
    return value.wins_in;
}

// An unfinished ending of so many men beside the kings, near a corner.
static Position random_ending(const Rules *rules, const char *letters, int men, int max_series,
                              Random *random) {
    for (;;) {
        Position position = random_setup(rules, letters, men, 4 + random_below(random, 2), random);
        position.number = 1 + random_below(random, max_series);
        position.played = random_below(random, position.number);
        if (position_count_men(&position) == 2 + men && !rules->is_dead(&position) &&
            rules->validate(&position, &(Error){""}) &&
            outcome_of(&position).result == RESULT_NONE) {
            return position;
        }
    }
}

typedef struct RandomEndings {
    const Rules *rules;
    const char *letters;
    int men;
    int max_series;
    int depth;
    int count;
} RandomEndings;

TEST(random_endings_agree_with_exhaustive_search) {
    static const RandomEndings KINDS[] = {
        {&ITALIAN_RULES, "QQRP", 1, 2, 2, 30},   {&SCOTTISH_RULES, "qqrp", 1, 2, 2, 30},
        {&ITALIAN_RULES, "qrp", 1, 6, 1, 60},    {&SCOTTISH_RULES, "QRP", 1, 6, 1, 60},
        {&ITALIAN_RULES, "QRBN", 2, 3, 1, 12},   {&SCOTTISH_RULES, "qrbn", 2, 3, 1, 12},
        {&TREMENDOUS_RULES, "QQR", 1, 2, 1, 12},
    };
    Random random = {1};
    int wins = 0;
    int deeper_wins = 0;
    for (const RandomEndings *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        for (int i = 0; i < CASES(kind->count); i++) {
            int series = compare(
                random_ending(kind->rules, kind->letters, kind->men, kind->max_series, &random),
                kind->depth);
            wins += series == 1;
            deeper_wins += series > 1 && series <= kind->depth;
        }
    }
    assert_true(wins > 0 && deeper_wins > 0);
}

TEST(the_special_moves_count) {
    static const struct {
        const Rules *rules;
        const char *fen;
        int wins_in;
    } CASES[] = {
        // Only castling mates, and only with the right.
        {&ITALIAN_RULES, "8/8/8/8/8/8/Q7/2k1K2R w K - 0 1", 1},
        {&ITALIAN_RULES, "8/8/8/8/8/8/Q7/2k1K2R w - - 0 1", 1},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        assert_int_equal(compare(position_in(CASES[i].rules, CASES[i].fen), 1), CASES[i].wins_in);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_endings_agree_with_exhaustive_search),
        cmocka_unit_test(the_special_moves_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
