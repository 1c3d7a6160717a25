#include "server/routes/call.h"

#include "notation/move_reader.h"
#include "rules/losing/rules.h"
#include "rules/variants.h"
#include "server/engines/work_limit.h"

static bool is_listed(const char *name, const char *names) {
    Word word = word_next(&names, "");
    return word.length > 0 && (word_is(word, name) || is_listed(name, names));
}

bool arguments_are_known(const json_t *object, const char *names, const char *other_names,
                         Error *error) {
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)object, name, value) {
        if (!is_listed(name, names) && !is_listed(name, other_names)) {
            return FAIL(error, "there is no argument \"%.40s\"; expected %s%s", name,
                        *names ? "any of: " : "none", names);
        }
    }
    return true;
}

bool argument_text(const json_t *object, const char *name, const char **text, Error *error) {
    if (!argument_is_given(object, name)) {
        return true;
    }
    *text = json_string_value(json_object_get(object, name));
    return *text || FAIL(error, "%s: expected a string", name);
}

bool argument_number(const json_t *object, const char *name, int min, int max, int *number,
                     Error *error) {
    const json_t *value = json_object_get(object, name);
    if (!argument_is_given(object, name)) {
        return true;
    }
    if (!json_is_integer(value) || json_integer_value(value) < min ||
        json_integer_value(value) > max) {
        return FAIL(error, "%s: expected a whole number from %d to %d", name, min, max);
    }
    *number = (int)json_integer_value(value);
    return true;
}

bool argument_switch(const json_t *object, const char *name, bool *is_on, Error *error) {
    const json_t *value = json_object_get(object, name);
    if (!argument_is_given(object, name)) {
        return true;
    }
    *is_on = json_is_true(value);
    return json_is_boolean(value) || FAIL(error, "%s: expected true or false", name);
}

bool argument_texts(const json_t *object, const char *name, const json_t **texts, Error *error) {
    if (!argument_is_given(object, name)) {
        return true;
    }
    *texts = json_object_get(object, name);
    bool are_texts = json_is_array(*texts);
    for (size_t i = 0; i < json_array_size(*texts); i++) {
        are_texts &= json_is_string(json_array_get(*texts, i));
    }
    return are_texts || FAIL(error, "%s: expected an array of strings", name);
}

bool argument_choice(const json_t *object, const char *name, const char *const *choices, int *index,
                     Error *error) {
    const char *text = choices[*index];
    if (!argument_text(object, name, &text, error)) {
        return false;
    }
    g_autoptr(GString) expected = g_string_new("");
    for (*index = 0; choices[*index]; (*index)++) {
        if (strcmp(text, choices[*index]) == 0) {
            return true;
        }
        g_string_append_printf(expected, "%s%s", *index ? ", " : "", choices[*index]);
    }
    return FAIL(error, "%s: expected one of %s", name, expected->str);
}

bool argument_start(const json_t *object, Position *start, Error *error) {
    const char *variant = NULL;
    const char *fen = NULL;
    int number = -1;
    if (!argument_text(object, "variant", &variant, error) ||
        !argument_text(object, "fen", &fen, error) ||
        !argument_number(object, "antichess960", 0, ANTICHESS960_COUNT - 1, &number, error)) {
        return false;
    }
    const Rules *rules = variant ? variant_named(variant, error) : NULL;
    if (variant && !rules) {
        return false;
    }
    if (number >= 0) {
        *start = antichess960_position(number);
        return (!fen && (!rules || rules == start->rules)) ||
               FAIL(error, "antichess960: it is a start of Losing Chess, and goes with no fen");
    }
    return fen_read_or_usual(rules, fen, start, error);
}

bool argument_ten_series(const json_t *object, const Rules *rules, TenSeries *ten_series,
                         Error *error) {
    bool applies = rules->has_ten_series;
    bool is_read = argument_switch(object, "ten_series", &applies, error);
    *ten_series = ten_series_of(rules, applies);
    return is_read;
}

bool argument_history(const json_t *object, History *history, Error *error) {
    Position start;
    const json_t *moves = NULL;
    TenSeries ten_series;
    if (!argument_start(object, &start, error) || !argument_texts(object, "moves", &moves, error) ||
        !argument_ten_series(object, start.rules, &ten_series, error)) {
        return false;
    }
    if (json_array_size(moves) > MAX_SITE_MOVES) {
        return FAIL(error, "moves: the limit is %d", MAX_SITE_MOVES);
    }
    history_start(history, &start);
    history->ten_series = ten_series;
    for (size_t i = 0; i < json_array_size(moves); i++) {
        Word word = word_of(json_string_value(json_array_get(moves, i)));
        Move move = {0};
        if (!work_limit_allows(error) || !move_read(&history->position, word, &move, error) ||
            !history_play(history, move, error)) {
            return FAIL_AT(error, "%.*s", WORD_SHOWN(word));
        }
    }
    return true;
}

static bool read_filter_texts(const json_t *object, FilterTexts *texts, Error *error) {
    return argument_text(object, "player", &texts->player, error) &&
           argument_text(object, "color", &texts->color, error) &&
           argument_text(object, "result", &texts->result, error) &&
           argument_text(object, "since", &texts->since, error) &&
           argument_text(object, "until", &texts->until, error) &&
           argument_text(object, "speed", &texts->speed, error);
}

bool argument_filter(const json_t *object, FilterArgument *given, Error *error) {
    GameFilter *filter = &given->filter;
    FilterTexts texts = {NULL};
    History line = {0};
    *filter = (GameFilter){NULL};
    bool is_read = argument_history(object, &line, error) &&
                   read_filter_texts(object, &texts, error) &&
                   argument_switch(object, "mine", &filter->is_seated, error) &&
                   filter_read(&texts, filter, error);
    given->position = line.position;
    history_free(&line);
    bool has_position = argument_is_given(object, "fen") || argument_is_given(object, "moves") ||
                        argument_is_given(object, "antichess960");
    filter->position = has_position ? &given->position : NULL;
    filter->rules = argument_is_given(object, "variant") ? given->position.rules : NULL;
    return is_read && (!(filter->is_seated && filter->player) ||
                       FAIL(error, "mine: it takes the place of player, so give only one"));
}

json_t *cursor_json(GamePlacing placing) {
    return json_sprintf("%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, placing.moment, placing.id);
}

bool argument_cursor(const json_t *object, bool *is_given, GamePlacing *placing, Error *error) {
    const char *text = NULL;
    if (!argument_text(object, "from", &text, error)) {
        return false;
    }
    *is_given = text != NULL;
    g_auto(GStrv) parts = g_strsplit(text ? text : "0-0", "-", 2);
    return (g_strv_length(parts) == 2 &&
            g_ascii_string_to_signed(parts[0], 10, 0, INT64_MAX, &placing->moment, NULL) &&
            g_ascii_string_to_signed(parts[1], 10, 0, INT64_MAX, &placing->id, NULL)) ||
           FAIL(error, "from: expected the \"next\" of an earlier answer");
}
