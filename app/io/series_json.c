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
