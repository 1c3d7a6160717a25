#include "support/series_search.h"

#include <string.h>
#include <xxhash.h>

enum { MEMO_SIZE = 1 << 21, HASH_MB = 128, FEN_BYTES = 400 };

static uint64_t key_of(const RefState *state, uint64_t seed) {
    const int fields[] = {state->variant, state->is_white_to_move, state->number, state->played};
    seed = XXH3_64bits_withSeed(fields, sizeof fields, seed);
    seed = XXH3_64bits_withSeed(state->castling, 4, seed);
    seed = XXH3_64bits_withSeed(state->passed, sizeof state->passed, seed);
    return XXH3_64bits_withSeed(state->cells, sizeof state->cells, seed) & ~UINT64_C(1);
}

static bool is_drawn_by_rule(const RefState *state, bool has_ten_series) {
    return REF_SERIES.is_dead(state) || state->number > MAX_SERIES ||
           (has_ten_series && state->played == 0 && state->clock >= TEN_SERIES);
}

bool ref_wins(const RefState *state, Color winner, int depth, bool has_ten_series) {
    static uint64_t memo[MEMO_SIZE];
    bool attacks = state->is_white_to_move == (winner == WHITE);
    if (depth == 0 && attacks) {
        return false;
    }
    has_ten_series &= state->variant == TREMENDOUS_VARIANT;
    int clock = has_ten_series ? 1 + state->clock : 0;
    uint64_t key = key_of(state, (uint64_t)(clock << 16 | depth << 1) | winner);
    uint64_t *entry = &memo[key / 2 % MEMO_SIZE];
    if ((*entry & ~UINT64_C(1)) == key) {
        return *entry & 1;
    }
    MoveList moves;
    moves.count = 0;
    if (depth > 0 && !is_drawn_by_rule(state, has_ten_series)) {
        REF_SERIES.moves(state, &moves);
    }
    bool wins = moves.count > 0 ? !attacks : REF_SERIES.outcome(state).result == win_for(winner);
    for (int i = 0; i < moves.count && wins != attacks; i++) {
        RefState next = REF_SERIES.play(state, moves.moves[i]);
        wins = ref_wins(&next, winner, depth - (attacks && next.played == 0), has_ten_series);
    }
    *entry = key | wins;
    return wins;
}

RefState ref_play_series(const Position *position, const Move *moves, int count) {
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

static bool is_new(uint64_t *seen, uint64_t key) {
    size_t slot = key / 2 % MEMO_SIZE;
    while (seen[slot] && seen[slot] != key) {
        slot = (slot + 1) % MEMO_SIZE;
    }
    bool is_unseen = !seen[slot];
    seen[slot] = key;
    return is_unseen;
}

// Stalemates that differ only in the moves played are one end.
static uint64_t count_new_ends(const RefState *state, int series, uint64_t *seen) {
    if (!is_new(seen, key_of(state, 0))) {
        return 0;
    }
    MoveList moves;
    moves.count = 0;
    if (state->number == series) {
        REF_SERIES.moves(state, &moves);
    }
    if (moves.count == 0) {
        RefState end = *state;
        end.played = min_int(end.played, 1);
        char fen[FEN_BYTES];
        ref_write_fen(&end, fen);
        return is_new(seen, XXH3_64bits(fen, strlen(fen)));
    }
    uint64_t count = 0;
    for (int i = 0; i < moves.count; i++) {
        RefState next = REF_SERIES.play(state, moves.moves[i]);
        count += count_new_ends(&next, series, seen);
    }
    return count;
}

uint64_t ref_count_ends(const RefState *state) {
    uint64_t *seen = calloc(MEMO_SIZE, sizeof *seen);
    assert_non_null(seen);
    uint64_t count = count_new_ends(state, state->number, seen);
    free(seen);
    return count;
}

SeriesValue solve_series_position(Position position, TenSeries ten_series,
                                  SeriesSolveRequest request) {
    History history = history_of(position, "");
    history.ten_series = ten_series;
    Stop stop;
    stop_reset(&stop);
    request.history = &history;
    request.stop = &stop;
    request.hash_mb = request.hash_mb ? request.hash_mb : HASH_MB;
    SeriesSolution solution;
    ASSERT_SUCCEEDS(series_solve(&request, &solution, &error));
    history_free(&history);
    return solution.value;
}

// TRI_UNKNOWN where the value does not say whether `color` wins within so many series.
static Tristate claims_win(const Position *position, const SeriesValue *value, Color color,
                           int series) {
    bool is_mover = color == position->side;
    if (value->verdict == VERDICT_UNKNOWN) {
        return is_mover && series <= value->none_within ? TRI_NO : TRI_UNKNOWN;
    }
    if (value->verdict != (is_mover ? VERDICT_WIN : VERDICT_LOSS) || series <= value->none_within ||
        (value->is_shortest && series < value->wins_in)) {
        return TRI_NO;
    }
    return series >= value->wins_in ? TRI_YES : TRI_UNKNOWN;
}

void assert_series_value(const Position *position, bool has_ten_series, const SeriesValue *value,
                         int depth) {
    RefState start = ref_state_of(position);
    bool has_line = value->verdict != VERDICT_UNKNOWN;
    RefState end =
        has_line ? ref_play_series(position, value->line.moves, value->line.length) : start;
    depth = value->wins_in > 0 ? min_int(depth, value->wins_in) : depth;
    for (int i = 0; i < 2 * depth; i++) {
        Color color = (Color)(i % 2);
        int series = 1 + i / 2;
        Tristate claim = claims_win(position, value, color, series);
        // A lone king cannot mate, and a win for one side, once confirmed, rules out the other's.
        bool is_implied = claims_win(position, value, color, MAX_SERIES) == TRI_NO &&
                          ((value->wins_in > 0 && value->wins_in <= depth) ||
                           ref_count(&start, color == WHITE ? "PNBRQ" : "pnbrq", -1) == 0);
        bool is_mover = color == position->side;
        bool wins = claim == TRI_YES;
        // The line must keep a win, and must not be a defence that loses sooner.
        bool asks_start = !wins || !is_mover;
        bool asks_end = has_line && (wins || !is_mover);
        int after = series - (is_mover && end.played == 0);
        if (claim != TRI_UNKNOWN && !is_implied &&
            ((asks_start && ref_wins(&start, color, series, has_ten_series) != wins) ||
             (asks_end && ref_wins(&end, color, after, has_ten_series) != wins))) {
            char fen[FEN_BYTES];
            ref_write_fen(&start, fen);
            fail_msg("%s, %s: wrong for %s within %d series", position->rules->name, fen,
                     color_name(color), series);
        }
    }
}
