// A key's progress in puzzles and drills, and what a drill needs to know of a study.
#include "library/departures.h"
#include "notation/fen.h"
#include "server/routes/call.h"
#include "server/store/drill.h"

// The end of the year 9999, in milliseconds since 1970.
#define LATEST_ANSWER 253402300799999LL

// The longest that one call of move_counts goes on to further positions.
#define COUNTING_TIME (10 * MILLISECOND)

static Database *database_of(const Call *call) {
    return call->site->registry->settings.database;
}

static bool check_length(const char *name, const char *text, int min, int max, Error *error) {
    size_t length = strlen(text);
    return (length >= (size_t)min && length <= (size_t)max) ||
           FAIL(error, "%s: expected %d to %d bytes", name, min, max);
}

static bool read_optional_text(const json_t *object, const char *name, int max, const char **text,
                               Error *error) {
    *text = "";
    return argument_text(object, name, text, error) && check_length(name, *text, 0, max, error);
}

static bool read_required_text(const json_t *object, const char *name, int max, const char **text,
                               Error *error) {
    *text = "";
    return argument_required(object, name, error) && argument_text(object, name, text, error) &&
           check_length(name, *text, 1, max, error);
}

static bool read_texts(const json_t *object, const char *name, int max_count, const json_t **texts,
                       Error *error) {
    return argument_texts(object, name, texts, error) &&
           (json_array_size(*texts) <= (size_t)max_count ||
            FAIL(error, "%s: the limit is %d at a time", name, max_count));
}

static bool read_puzzles(const json_t *arguments, const json_t **puzzles, Error *error) {
    bool is_read = read_texts(arguments, "puzzles", MAX_SAVED_AT_ONCE, puzzles, error);
    for (size_t i = 0; is_read && i < json_array_size(*puzzles); i++) {
        is_read = check_length("puzzles", json_string_value(json_array_get(*puzzles, i)), 1,
                               MAX_PROGRESS_ID, error);
    }
    return is_read;
}

static bool read_answer(const json_t *object, DrillAnswer *answer, Error *error) {
    const json_t *at = json_object_get(object, "at");
    const json_t *right = json_object_get(object, "right");
    *answer = (DrillAnswer){.at = json_integer_value(at), .is_right = json_is_true(right)};
    return (json_is_object(object) || FAIL(error, "expected an object")) &&
           arguments_are_known(object, "card at right line", "", error) &&
           read_required_text(object, "card", MAX_PROGRESS_ID, &answer->card, error) &&
           read_optional_text(object, "line", MAX_DRILL_TEXT, &answer->line, error) &&
           (json_is_boolean(right) || FAIL(error, "right: expected true or false")) &&
           ((json_is_integer(at) && answer->at >= 0 && answer->at <= LATEST_ANSWER) ||
            FAIL(error, "at: expected a time in milliseconds since 1970"));
}

// `answers` has room for MAX_SAVED_AT_ONCE.
static bool read_answers(const json_t *arguments, DrillAnswer *answers, ProgressUpdate *update,
                         Error *error) {
    const json_t *list = json_object_get(arguments, "answers");
    if (!argument_is_given(arguments, "drill") && !argument_is_given(arguments, "answers")) {
        return true;
    }
    if (!json_is_array(list) || json_array_size(list) > MAX_SAVED_AT_ONCE) {
        return FAIL(error, "answers: expected an array of at most %d", MAX_SAVED_AT_ONCE);
    }
    update->answers = answers;
    update->answer_count = json_array_size(list);
    for (size_t i = 0; i < update->answer_count; i++) {
        if (!read_answer(json_array_get(list, i), &answers[i], error)) {
            return FAIL_AT(error, "answer %zu", i + 1);
        }
    }
    return read_required_text(arguments, "drill", MAX_DRILL_TEXT, &update->drill, error) &&
           read_optional_text(arguments, "title", MAX_DRILL_TITLE, &update->title, error);
}

static json_t *save_progress(Call *call) {
    DrillAnswer answers[MAX_SAVED_AT_ONCE];
    ProgressUpdate update = {NULL};
    if (!read_puzzles(call->arguments, &update.puzzles, &call->error) ||
        !read_answers(call->arguments, answers, &update, &call->error)) {
        return NULL;
    }
    call->status = HTTP_CONFLICT;
    return result_of(progress_save(database_of(call), &call->player, &update, &call->error));
}

static json_t *progress(Call *call) {
    return progress_of(database_of(call), &call->player, &call->error);
}

static json_t *list_answers(Call *call) {
    const char *drill;
    int offset = 0;
    bool is_read =
        read_required_text(call->arguments, "drill", MAX_DRILL_TEXT, &drill, &call->error) &&
        argument_number(call->arguments, "offset", 0, INT32_MAX, &offset, &call->error);
    return is_read ? drill_answers(database_of(call), &call->player, drill, offset, &call->error)
                   : NULL;
}

static json_t *remove_drill(Call *call) {
    const char *drill;
    return result_of(
        read_required_text(call->arguments, "drill", MAX_DRILL_TEXT, &drill, &call->error) &&
        drill_remove(database_of(call), &call->player, drill, &call->error));
}

// A position of a series game can take long, so the loop counts what it can in a moment, and the
// client asks again for the rest.
static json_t *move_counts(Call *call) {
    Position position;
    const json_t *fens = NULL;
    if (!argument_start(call->arguments, &position, &call->error) ||
        !read_texts(call->arguments, "fens", MAX_COUNTED_POSITIONS, &fens, &call->error)) {
        return NULL;
    }
    const Rules *rules = position.rules;
    json_auto_t *counts = json_array();
    Microseconds end = clock_now() + COUNTING_TIME;
    for (size_t i = 0; i < json_array_size(fens) && (i == 0 || clock_now() < end); i++) {
        MoveList moves;
        if (!fen_read(rules, json_string_value(json_array_get(fens, i)), &position, &call->error) ||
            !position_moves(&position, NO_SQUARE, &moves, &call->error)) {
            error_locate(&call->error, "position %zu", i + 1);
            return NULL;
        }
        json_array_append_new(counts, json_integer(moves.count));
    }
    return json_pack("{sO}", "counts", counts);
}

static json_t *departures(Call *call) {
    const json_t *arguments = call->arguments;
    Error *error = &call->error;
    FilterArgument given;
    RepertoireFens repertoire = {NULL};
    bool is_read =
        argument_required(arguments, "variant", error) &&
        argument_filter(arguments, &given, error) &&
        read_texts(arguments, "fens", MAX_REPERTOIRE_POSITIONS, &repertoire.fens, error) &&
        read_texts(arguments, "ends", MAX_REPERTOIRE_POSITIONS, &repertoire.ends, error);
    return is_read ? departures_json(&call->view, &given.filter, repertoire, error) : NULL;
}

const Route DRILL_ROUTES[] = {
    {"progress", progress, "", NEEDS_PLAYER},
    {"save_progress", save_progress, "puzzles drill title answers", NEEDS_PLAYER},
    {"drill_answers", list_answers, "drill offset", NEEDS_PLAYER},
    {"remove_drill", remove_drill, "drill", NEEDS_PLAYER},
    {"move_counts", move_counts, "variant fens"},
    {"departures", departures, "variant player mine color fens ends", NEEDS_LIBRARY},
    {NULL},
};
