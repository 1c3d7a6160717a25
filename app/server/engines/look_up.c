#include "server/engines/look_up.h"

#include "io/solver_json.h"
#include "notation/coordinates.h"
#include "notation/san.h"

static json_t *answer_json(const OracleAnswer *answer) {
    const TablebaseValue *value = &answer->table_value;
    bool is_table = answer->has_table_value;
    return json_pack("{ss so sb so so}", "verdict", verdict_name(answer->verdict), "wins_in",
                     is_table ? json_null() : wins_in_json(answer->verdict, answer->plies),
                     "needs_tables", answer->needs_tables, "proof_nodes",
                     answer->proof_size ? json_integer(answer->proof_size) : json_null(), "table",
                     is_table ? json_pack("{si si}", "wdl", value->wdl, "dtz", value->dtz)
                              : json_null());
}

static json_t *survey_json(const Position *position, const Oracle *oracle, json_t *moves,
                           Error *error) {
    LosingBoard board = losing_board_of(position);
    OracleSurvey survey;
    if (!oracle_survey(oracle, &board, clock_of(position), &survey, error)) {
        return NULL;
    }
    for (int i = 0; i < survey.move_count; i++) {
        Move move = losing_move_unpack(survey.moves[i].move);
        MoveText san;
        if (!san_write(position, move, &san, error)) {
            return NULL;
        }
        json_t *entry = answer_json(&survey.moves[i]);
        json_object_update_new(
            entry, json_pack("{ss ss}", "uci", coordinates_write(move).text, "san", san.text));
        json_array_append_new(moves, entry);
    }
    return answer_json(&survey.position);
}

static json_t *result_json(Result result, Color mover) {
    Verdict verdict = result == RESULT_DRAW      ? VERDICT_DRAW
                      : result == win_for(mover) ? VERDICT_WIN
                                                 : VERDICT_LOSS;
    json_t *answer = answer_json(&(OracleAnswer){verdict});
    json_object_set_new(answer, "wins_in", json_null());
    return answer;
}

json_t *look_up_json(const History *history, const Oracle *oracle, Error *error) {
    const Position *position = &history->position;
    Outcome outcome;
    if (!history_outcome(history, &outcome, error)) {
        return NULL;
    }
    int men = position_count_men(position);
    bool is_open = outcome.result == RESULT_NONE;
    json_auto_t *moves = json_array();
    json_t *answer = is_open ? survey_json(position, oracle, moves, error)
                             : result_json(outcome.result, position->side);
    if (answer) {
        json_object_update_new(
            answer, json_pack("{sO sb sb}", "moves", moves, "lacks_tables",
                              is_open && men > oracle->table_men && men <= MAX_TABLEBASE_MEN,
                              "has_repeats", is_open && claim_of(history).prior_count));
    }
    return answer;
}
