#include "io/puzzle_file.h"

#include "base/array.h"
#include "base/embed.h"
#include "base/numbers.h"
#include "engine/capabilities.h"
#include "io/json.h"
#include "io/line_file.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "rules/variants.h"

#define FORMAT "tremolo-puzzles"

// The second version adds mates in two series, and retired puzzles.
enum { FIRST_VERSION = 1, VERSION = 2, ID_DIGITS = 8 };

EMBED_FILE(puzzles, BUILT_IN_PUZZLES);

// The fields that hold a solution. Only a mate in two series has more than the first.
static const char *const SERIES_FIELDS[] = {
    [KEY_SERIES] = "moves", [DEFENCE_SERIES] = "defence", [MATING_SERIES] = "mate"};

// An array for each of the winner's turns; NULL if there are no such moves.
static json_t *alternatives_json(const Puzzle *puzzle, const Alternatives *list) {
    if (list->count == 0) {
        return NULL;
    }
    json_t *turns = json_array();
    for (int ply = 0; ply < puzzle->solution.length; ply += 2) {
        json_array_append_new(turns, json_array());
    }
    for (int i = 0; i < list->count; i++) {
        json_array_append_new(json_array_get(turns, (size_t)list->plies[i] / 2),
                              json_move(list->moves[i]));
    }
    return turns;
}

static json_t *puzzle_json(const Puzzle *puzzle) {
    const MoveLine *solution = &puzzle->solution;
    json_t *object = json_pack(
        "{so ss si ss so so* so* so*}", "id", json_sprintf(PUZZLE_ID_FORMAT, puzzle->id), "variant",
        puzzle->position.rules->name, "grade", puzzle->grade, "fen",
        fen_write(&puzzle->position).text, "moves", json_moves(solution->moves, solution->length),
        "also", alternatives_json(puzzle, &puzzle->other_wins), "unsettled",
        alternatives_json(puzzle, &puzzle->unsettled), "retired",
        puzzle->is_retired ? json_true() : NULL);
    for (int series = 0; puzzle->is_two_series && series < COUNT_OF(SERIES_FIELDS); series++) {
        int first = puzzle_series_start(puzzle, series);
        json_object_set_new(
            object, SERIES_FIELDS[series],
            json_moves(&solution->moves[first], puzzle_series_start(puzzle, series + 1) - first));
    }
    return object;
}

void puzzle_file_print(const PuzzleSet *set) {
    int version = FIRST_VERSION;
    for (size_t i = 0; i < set->count; i++) {
        version = set->items[i].is_two_series || set->items[i].is_retired ? VERSION : version;
    }
    json_print(json_pack("{ss si}", "format", FORMAT, "version", version));
    for (size_t i = 0; i < set->count; i++) {
        json_print(puzzle_json(&set->items[i]));
    }
}

static bool read_header(json_t *object, int *version, Error *error) {
    const char *format;
    if (json_unpack(object, "{ss si}", "format", &format, "version", version) != 0 ||
        strcmp(format, FORMAT) != 0) {
        return FAIL(error, "a puzzle file begins with {\"format\":\"" FORMAT "\",\"version\":%d}",
                    VERSION);
    }
    return (*version >= FIRST_VERSION && *version <= VERSION) ||
           FAIL(error, "the file has version %d, and this program reads versions %d and %d",
                *version, FIRST_VERSION, VERSION);
}

static bool read_id(const char *text, uint32_t *id, Error *error) {
    guint64 number;
    if (strlen(text) != ID_DIGITS ||
        !g_ascii_string_to_unsigned(text, 16, 0, UINT32_MAX, &number, NULL)) {
        return FAIL(error, "id: expected %d hexadecimal digits, not \"%.40s\"", ID_DIGITS, text);
    }
    *id = (uint32_t)number;
    return true;
}

static bool read_position(const char *variant, const char *fen, Position *position, Error *error) {
    const Rules *rules = variant_named(variant, error);
    return rules && puzzles_are_offered(rules, error) && fen_read(rules, fen, position, error);
}

static bool read_move(const json_t *value, const Position *position, Move *move, Error *error) {
    const char *text = json_string_value(value);
    if (!text) {
        return FAIL(error, "expected strings");
    }
    return move_read(position, word_of(text), move, error) || FAIL_AT(error, "%.40s", text);
}

static bool read_turn_alternatives(const json_t *turns, int ply, const Position *position,
                                   Alternatives *list, Error *error) {
    const json_t *moves = json_array_get(turns, (size_t)ply / 2);
    if (turns && !json_is_array(moves)) {
        return FAIL(error, "expected an array for each of the winner's turns");
    }
    for (size_t i = 0; i < json_array_size(moves); i++) {
        Move move;
        if (!read_move(json_array_get(moves, i), position, &move, error)) {
            return false;
        }
        if (!alternatives_add(list, ply, move)) {
            return FAIL(error, "expected at most %d moves in all", MAX_ALTERNATIVES);
        }
    }
    return true;
}

static bool read_alternatives(const json_t *object, const Position *position, Puzzle *puzzle,
                              Error *error) {
    int ply = puzzle->solution.length;
    return (read_turn_alternatives(json_object_get(object, "also"), ply, position,
                                   &puzzle->other_wins, error) ||
            FAIL_AT(error, "also")) &&
           (read_turn_alternatives(json_object_get(object, "unsettled"), ply, position,
                                   &puzzle->unsettled, error) ||
            FAIL_AT(error, "unsettled"));
}

// Adds the moves of a field to the solution, and plays them.
static bool read_moves(const json_t *object, const char *field, Position *position, Puzzle *puzzle,
                       Error *error) {
    const json_t *moves = json_object_get(object, field);
    size_t count = json_array_size(moves);
    bool is_mate = capabilities_of(position->rules)->puzzles == MATE_PUZZLES;
    int room = MAX_SERIES - puzzle->solution.length;
    int most = is_mate ? min_int(position_moves_left(position), room) : room;
    if (count == 0 || count > (size_t)most) {
        return FAIL(error, "%s: expected an array of 1 to %d", field, most);
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_mate && i % 2 == 0 && !read_alternatives(object, position, puzzle, error)) {
            return false;
        }
        Move *move = &puzzle->solution.moves[puzzle->solution.length++];
        if (!read_move(json_array_get(moves, i), position, move, error)) {
            return FAIL_AT(error, "%s", field);
        }
        position->rules->play(position, *move);
    }
    return true;
}

static bool read_solution(const json_t *object, Puzzle *puzzle, Error *error) {
    Position position = puzzle->position;
    for (int series = 0; series <= (puzzle->is_two_series ? MATING_SERIES : KEY_SERIES); series++) {
        bool begins_series =
            position.number == puzzle->position.number + series && position.played == 0;
        if (series > KEY_SERIES && !begins_series) {
            return FAIL(error, "%s: expected one whole series", SERIES_FIELDS[series - 1]);
        }
        if (!read_moves(object, SERIES_FIELDS[series], &position, puzzle, error)) {
            return false;
        }
    }
    return true;
}

// In a file of the first version these fields are unknown, and so ignored.
static bool read_kind(const json_t *object, Puzzle *puzzle, Error *error) {
    const json_t *retired = json_object_get(object, "retired");
    if (retired && !json_is_boolean(retired)) {
        return FAIL(error, "retired: expected true or false");
    }
    puzzle->is_retired = json_is_true(retired);
    puzzle->is_two_series = json_object_get(object, SERIES_FIELDS[DEFENCE_SERIES]) ||
                            json_object_get(object, SERIES_FIELDS[MATING_SERIES]);
    return !puzzle->is_two_series || puzzle->position.rules->has_series ||
           FAIL(error, "defence and mate: they are for series games");
}

static bool read_puzzle(json_t *object, int version, PuzzleSet *set, Error *error) {
    Puzzle puzzle = {0};
    const char *id, *variant, *fen;
    json_int_t grade;
    json_t *moves;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{ss ss sI ss so}", "id", &id, "variant", &variant,
                       "grade", &grade, "fen", &fen, "moves", &moves) != 0) {
        return FAIL(error, "expected id, variant, grade, fen and moves: %s", fault.text);
    }
    if (grade < 1 || grade > MAX_GRADE) {
        return FAIL(error, "grade: expected 1 to %d", MAX_GRADE);
    }
    puzzle.grade = (int)grade;
    if (!read_id(id, &puzzle.id, error) || !read_position(variant, fen, &puzzle.position, error) ||
        (version > FIRST_VERSION && !read_kind(object, &puzzle, error)) ||
        !read_solution(object, &puzzle, error) || !puzzle_check(&puzzle, error)) {
        return false;
    }
    uint32_t duplicate;
    return puzzle_set_has_duplicate(set, &puzzle, &duplicate)
               ? FAIL(error, "it repeats puzzle " PUZZLE_ID_FORMAT, duplicate)
               : puzzle_set_add(set, &puzzle, error);
}

typedef struct PuzzleReader {
    PuzzleSet *set;
    int version; // 0 before the header
} PuzzleReader;

// What a word processor leaves in JSON is hard to see, so it is named.
static bool refuse_json(const char *text, const json_error_t *fault, Error *error) {
    if (strstr(text, "“") || strstr(text, "”")) {
        return FAIL(error, "bad JSON: it needs straight quotes, not curly ones");
    }
    return strstr(text, "\xc2\xa0") ? FAIL(error, "bad JSON: it allows no no-break spaces")
                                    : FAIL(error, "bad JSON: %s", fault->text);
}

static bool read_line(void *context, const char *text, long number, Error *error) {
    (void)number;
    PuzzleReader *reader = context;
    json_error_t fault;
    json_auto_t *object = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!object && (reader->version || text[0] == '{')) {
        return refuse_json(text, &fault, error);
    }
    return reader->version ? read_puzzle(object, reader->version, reader->set, error)
                           : read_header(object, &reader->version, error);
}

bool puzzle_file_read(const char *path, const char *encoding, PuzzleSet *set, Error *error) {
    PuzzleReader reader = {set};
    return lines_visit(path, encoding, NULL, read_line, &reader, error) &&
           (reader.version || FAIL(error, "it is empty"));
}

bool puzzle_file_read_built_in(PuzzleSet *set, Error *error) {
    g_autofree char *text = g_strndup(puzzles_start, EMBEDDED(puzzles).size);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    PuzzleReader reader = {set};
    bool is_read = true;
    for (long i = 0; is_read && lines[i]; i++) {
        is_read = read_line(&reader, lines[i], i + 1, error);
    }
    return is_read;
}
