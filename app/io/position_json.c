#include "io/position_json.h"

#include "engine/chances.h"
#include "io/json.h"
#include "notation/fen.h"
#include "notation/san.h"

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

json_t *position_json(const History *history, bool is_waived, Error *error) {
    const Position *position = &history->position;
    Outcome outcome;
    if (!position->rules->outcome(position, &outcome, error)) {
        return NULL;
    }
    Reason claim = outcome.result == RESULT_NONE ? history_draw_claim(history) : REASON_NONE;
    json_t *legal = legal_moves_json(position, error);
    if (!legal) {
        return NULL;
    }
    return json_pack("{ss ss ss? ss? sb s{sb sb} so}", "fen", fen_write(position).text, "result",
                     result_text(outcome.result), "reason", reason_name(outcome.reason),
                     "draw_claim", reason_name(claim), "draw_waived",
                     claim == REASON_TEN_SERIES && is_waived, "can_win", "white",
                     position_can_win(position, outcome, WHITE), "black",
                     position_can_win(position, outcome, BLACK), "legal", legal);
}

static json_t *chances_json(const Position *position, const SearchLine *line) {
    WdlEstimate chances;
    return chances_estimate(position, line, &chances)
               ? json_pack("{si si si}", "win", chances.win, "draw", chances.draw, "loss",
                           chances.loss)
               : json_null();
}

static json_t *line_json(const Position *position, const SearchLine *line) {
    return json_pack("{so si so sf so so}", "moves", json_moves(line->moves, line->turn_length),
                     "score", line->score, "mate",
                     line->mate ? json_integer(line->mate) : json_null(), "expected",
                     chances_expected(position->rules, line->score), "chances",
                     chances_json(position, line), "pv", json_moves(line->moves, line->length));
}

json_t *report_json(const Position *position, const SearchReport *report) {
    json_t *lines = json_array();
    for (int i = 0; i < report->line_count; i++) {
        json_array_append_new(lines, line_json(position, &report->lines[i]));
    }
    json_t *answer = line_json(position, &report->lines[0]);
    json_object_update_new(answer, json_pack("{si sI so}", "depth", report->depth, "nodes",
                                             (json_int_t)report->nodes, "lines", lines));
    return answer;
}

json_t *mate_json(const MateAnswer *answer) {
    static const char *const VERDICTS[] = {
        [MATE_UNKNOWN] = "unknown", [MATE_FOUND] = "mate", [MATE_NONE] = "none"};
    return json_pack("{ss so si sI}", "verdict", VERDICTS[answer->verdict], "moves",
                     json_moves(answer->line.moves, answer->line.length), "none_within",
                     answer->none_within, "nodes", (json_int_t)answer->nodes);
}

json_t *san_line_json(Position start, const Move *moves, int count, Error *error) {
    json_auto_t *array = json_array();
    for (int i = 0; i < count; i++) {
        MoveText san;
        if (!san_write(&start, moves[i], &san, error)) {
            return NULL;
        }
        json_array_append_new(array, json_string(san.text));
        start.rules->play(&start, moves[i]);
    }
    return json_incref(array);
}
