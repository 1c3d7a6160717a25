#include "io/series_json.h"

#include "io/json.h"
#include "io/position_json.h"

static json_t *series_json(Position start, const MoveLine *line, Error *error) {
    json_t *san = san_line_json(start, line->moves, line->length, error);
    return san ? json_pack("{so so}", "moves", json_moves(line->moves, line->length), "san", san)
               : NULL;
}

// Adds `moves` and `san` to an object, which it frees after an error.
static json_t *with_series(json_t *object, Position start, const MoveLine *line, Error *error) {
    if (json_object_update_new(object, series_json(start, line, error)) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *mate_with_san_json(const Position *position, const MateAnswer *answer, Error *error) {
    return with_series(mate_json(answer), *position, &answer->line, error);
}

json_t *safety_json(const Safety *safety, Error *error) {
    const Position *position = &safety->position;
    json_auto_t *threats = json_array();
    for (int i = 0; i < safety->threat_count; i++) {
        const MoveLine *threat = &safety->threats[i];
        if (json_array_append_new(
                threats, series_json(safety_threat_start(safety, threat), threat, error)) != 0) {
            return NULL;
        }
    }
    json_t *answer = mate_with_san_json(position, &safety->answer, error);
    if (answer) {
        json_object_del(answer, "nodes");
        json_object_update_new(
            answer, json_pack("{ss si sb sO}", "attacker", json_color_name(position->side),
                              "series", position->number, "mates_last",
                              mate_must_fill_series(position), "threats", threats));
    }
    return answer;
}

static json_t *series_value_json(const Position *position, const SeriesValue *value, Error *error) {
    bool has_winner = value->verdict == VERDICT_WIN || value->verdict == VERDICT_LOSS;
    json_t *object = json_pack("{ss so sb si}", "verdict", verdict_name(value->verdict), "wins_in",
                               has_winner ? json_integer(value->wins_in) : json_null(), "shortest",
                               value->is_shortest, "none_within", value->none_within);
    return with_series(object, *position,
                       value->verdict == VERDICT_UNKNOWN ? &(MoveLine){0} : &value->line, error);
}

static json_t *defence_json(const Position *start, const SeriesDefence *defence, Error *error) {
    Position end = position_after(*start, defence->line.moves, defence->line.length);
    json_t *answer = series_value_json(&end, &defence->answer, error);
    return answer ? with_series(json_pack("{so}", "answer", answer), *start, &defence->line, error)
                  : NULL;
}

json_t *series_solution_json(const Position *position, const SeriesSolution *solution,
                             const Position *defended, const SeriesDefences *defences,
                             Error *error) {
    json_auto_t *list = json_array();
    for (int i = 0; i < defences->count; i++) {
        if (json_array_append_new(list, defence_json(defended, &defences->items[i], error)) != 0) {
            return NULL;
        }
    }
    json_t *answer = series_value_json(position, &solution->value, error);
    if (answer) {
        json_object_update_new(answer, json_pack("{sI sO sI sb}", "nodes",
                                                 (json_int_t)solution->nodes, "defences", list,
                                                 "defence_count", (json_int_t)defences->total,
                                                 "counts_all", defences->is_exact));
    }
    return answer;
}

json_t *key_reply_json(const Position *after, const KeyReply *reply, Error *error) {
    static const char *const VERDICTS[] = {
        [KEY_UNKNOWN] = "unknown", [KEY_WINS] = "win", [KEY_FAILS] = "fail"};
    return with_series(json_pack("{ss}", "verdict", VERDICTS[reply->verdict]), *after,
                       &reply->defence, error);
}
