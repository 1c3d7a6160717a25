#include "io/json.h"

#include <glib.h>

#include "notation/coordinates.h"

json_t *json_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *json_move(Move move) {
    return json_string(coordinates_write(move).text);
}

json_t *json_moves(const Move *moves, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(array, json_move(moves[i]));
    }
    return array;
}

void json_print(json_t *object) {
    char *line = json_dumps(object, JSON_SHORT_REALS);
    puts(line);
    free(line);
    json_decref(object);
}
