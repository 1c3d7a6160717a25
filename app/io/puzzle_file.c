#include "io/puzzle_file.h"

#include "engine/capabilities.h"
#include "io/json.h"
#include "io/lines.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "rules/variants.h"

#define FORMAT "tremolo-puzzles"

enum { VERSION = 1, ID_DIGITS = 8 };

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

void puzzle_file_print(const PuzzleSet *set) {
    json_print(json_pack("{ss si}", "format", FORMAT, "version", VERSION));
    for (size_t i = 0; i < set->count; i++) {
        const Puzzle *puzzle = &set->items[i];
        json_print(json_pack("{so ss si ss so so* so*}", "id",
                             json_sprintf(PUZZLE_ID_FORMAT, puzzle->id), "variant",
                             puzzle->position.rules->name, "grade", puzzle->grade, "fen",
                             fen_write(&puzzle->position).text, "moves",
                             json_moves(puzzle->solution.moves, puzzle->solution.length), "also",
                             alternatives_json(puzzle, &puzzle->other_wins), "unsettled",
                             alternatives_json(puzzle, &puzzle->unsettled)));
    }
}

static bool read_header(json_t *object, Error *error) {
    const char *format;
    int version;
    if (json_unpack(object, "{ss si}", "format", &format, "version", &version) != 0 ||
        strcmp(format, FORMAT) != 0) {
        return FAIL(error, "a puzzle file begins with {\"format\":\"" FORMAT "\",\"version\":%d}",
                    VERSION);
    }
    return version == VERSION ||
           FAIL(error, "the file has version %d, and this program reads version %d", version,
                VERSION);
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

static bool read_solution(const json_t *moves, const json_t *object, Puzzle *puzzle, Error *error) {
    Position position = puzzle->position;
    size_t count = json_array_size(moves);
    bool is_mate = capabilities_of(position.rules)->puzzles == MATE_PUZZLES;
    int most = is_mate ? position_moves_left(&position) : MAX_SERIES;
    if (count == 0 || count > (size_t)most) {
        return FAIL(error, "moves: expected an array of 1 to %d", most);
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_mate && i % 2 == 0 && !read_alternatives(object, &position, puzzle, error)) {
            return false;
        }
        Move *move = &puzzle->solution.moves[puzzle->solution.length++];
        if (!read_move(json_array_get(moves, i), &position, move, error)) {
            return FAIL_AT(error, "moves");
        }
        position.rules->play(&position, *move);
    }
    return true;
}

static bool read_puzzle(json_t *object, PuzzleSet *set, Error *error) {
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
        !read_solution(moves, object, &puzzle, error) || !puzzle_check(&puzzle, error)) {
        return false;
    }
    uint32_t duplicate;
    return puzzle_set_has_duplicate(set, &puzzle, &duplicate)
               ? FAIL(error, "it repeats puzzle " PUZZLE_ID_FORMAT, duplicate)
               : puzzle_set_add(set, &puzzle, error);
}

typedef struct PuzzleReader {
    PuzzleSet *set;
    bool has_header;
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
    if (!object && (reader->has_header || text[0] == '{')) {
        return refuse_json(text, &fault, error);
    }
    if (reader->has_header) {
        return read_puzzle(object, reader->set, error);
    }
    reader->has_header = true;
    return read_header(object, error);
}

bool puzzle_file_read(const char *path, const char *encoding, PuzzleSet *set, Error *error) {
    PuzzleReader reader = {set};
    return lines_visit(path, encoding, NULL, read_line, &reader, error) &&
           (reader.has_header || FAIL(error, "it is empty"));
}
