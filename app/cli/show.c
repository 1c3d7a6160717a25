#include "cli/command.h"
#include "cli/json.h"
#include "notation/fen.h"
#include "notation/san.h"
#include "terminal/board_view.h"
#include "terminal/text_view.h"

typedef struct State {
    const History *history;
    Outcome outcome;
    Reason draw_claim;
    bool can_win[2];
} State;

static json_t *legal_moves_json(const Position *position, Error *error) {
    MoveList legal;
    if (!position_moves(position, NO_SQUARE, &legal, error)) {
        return NULL;
    }
    json_auto_t *array = json_array();
    for (int i = 0; i < legal.count; i++) {
        MoveText san;
        if (!san_write(position, legal.moves[i], &san, error)) {
            return NULL;
        }
        MoveText uci = coordinates_write(legal.moves[i]);
        json_array_append_new(array, json_pack("{ss ss}", "uci", uci.text, "san", san.text));
    }
    return json_incref(array);
}

static bool print_json(const State *state, Error *error) {
    const Position *position = &state->history->position;
    json_t *legal = legal_moves_json(position, error);
    if (legal) {
        json_print(json_pack(
            "{ss ss ss? ss? s{sb sb} so}", "fen", fen_write(position).text, "result",
            result_text(state->outcome.result), "reason", reason_name(state->outcome.reason),
            "draw_claim", reason_name(state->draw_claim), "can_win", "white", state->can_win[WHITE],
            "black", state->can_win[BLACK], "legal", legal));
    }
    return legal != NULL;
}

static bool print_plain(const State *state, Error *error) {
    const Position *position = &state->history->position;
    board_print(state->history, WHITE);
    printf("FEN: %s\n", fen_write(position).text);
    if (state->outcome.result != RESULT_NONE) {
        print_outcome(state->outcome);
        return true;
    }
    print_turn(position);
    if (state->draw_claim != REASON_NONE) {
        printf("A game in play is drawn here %s.\n", reason_phrase(state->draw_claim));
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        if (!state->can_win[color]) {
            printf("%s cannot win.\n", color_name(color));
        }
    }
    return print_legal_moves(position, error);
}

static bool show(const History *history, bool as_json, Error *error) {
    const Position *position = &history->position;
    State state = {.history = history};
    if (!position->rules->outcome(position, &state.outcome, error)) {
        return false;
    }
    if (state.outcome.result == RESULT_NONE) {
        state.draw_claim = history_draw_claim(history);
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        state.can_win[color] = position_can_win(position, state.outcome, color);
    }
    return as_json ? print_json(&state, error) : print_plain(&state, error);
}

static ExitStatus run(const Flags *flags, Error *error) {
    History history = {0};
    bool is_done = flags_history(flags, &history, error) && show(&history, flags->json, error);
    history_free(&history);
    return exit_status_of(is_done);
}

const Command SHOW_COMMAND = {
    .name = "show",
    .summary = "Show a position, its state and its legal moves",
    .example = "tremolo show --moves \"e3 b5\"",
    .run = run,
};
