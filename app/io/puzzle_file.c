#include "io/puzzle_file.h"

#include <errno.h>
#include <inttypes.h>

#include "io/files.h"
#include "io/json.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "rules/variants.h"

#define FORMAT "tremolo-puzzles"
#define ID_FORMAT "%08" PRIx32

enum { VERSION = 1, ID_DIGITS = 8 };

void puzzle_file_print(const PuzzleSet *set) {
    json_print(json_pack("{ss si}", "format", FORMAT, "version", VERSION));
    for (size_t i = 0; i < set->count; i++) {
        const Puzzle *puzzle = &set->items[i];
        json_print(json_pack("{so ss si ss so}", "id", json_sprintf(ID_FORMAT, puzzle->id),
                             "variant", puzzle->position.rules->name, "grade", puzzle->grade, "fen",
                             fen_write(&puzzle->position).text, "moves",
                             json_moves(puzzle->solution.moves, puzzle->solution.length)));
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
    return rules && (rules->has_series || FAIL(error, "%s has no mate", rules->title)) &&
           fen_read(rules, fen, position, error);
}

static bool read_solution(const json_t *moves, Puzzle *puzzle, Error *error) {
    Position position = puzzle->position;
    size_t count = json_array_size(moves);
    if (count == 0 || count > (size_t)position_moves_left(&position)) {
        return FAIL(error, "moves: expected an array of 1 to %d", position_moves_left(&position));
    }
    for (size_t i = 0; i < count; i++) {
        const char *text = json_string_value(json_array_get(moves, i));
        Move *move = &puzzle->solution.moves[puzzle->solution.length++];
        if (!text) {
            return FAIL(error, "moves: expected strings");
        }
        if (!move_read(&position, word_of(text), move, error)) {
            return FAIL_AT(error, "%.40s", text);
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
        !read_solution(moves, &puzzle, error) || !puzzle_check(&puzzle, error)) {
        return false;
    }
    const Puzzle *twin = puzzle_set_twin(set, &puzzle);
    return twin ? FAIL(error, "it repeats puzzle " ID_FORMAT, twin->id)
                : puzzle_set_add(set, &puzzle, error);
}

static bool read_line(const char *text, bool *has_header, PuzzleSet *set, Error *error) {
    Word first = word_next(&text, "");
    if (first.length == 0) {
        return true;
    }
    json_error_t fault;
    json_auto_t *object = json_loads(first.text, JSON_REJECT_DUPLICATES, &fault);
    if (!*has_header) {
        *has_header = true;
        return read_header(object, error);
    }
    return object ? read_puzzle(object, set, error) : FAIL(error, "bad JSON: %s", fault.text);
}

static bool read_lines(FILE *in, PuzzleSet *set, Error *error) {
    g_autoptr(GString) line = g_string_new("");
    bool has_header = false;
    LineStatus status;
    for (long number = 1; (status = file_read_line(in, line)) != LINE_END; number++) {
        if (status == LINE_TOO_LONG) {
            return FAIL(error, "line %ld: it is longer than %d MB", number, MAX_INPUT_LINE >> 20);
        }
        if (!read_line(line->str, &has_header, set, error)) {
            return FAIL_AT(error, "line %ld", number);
        }
    }
    return ferror(in) ? FAIL(error, "%s", g_strerror(errno))
                      : has_header || FAIL(error, "it is empty");
}

bool puzzle_file_read(const char *path, PuzzleSet *set, Error *error) {
    FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!in) {
        return FAIL(error, "%s", g_strerror(errno));
    }
    bool is_read = read_lines(in, set, error);
    if (in != stdin) {
        fclose(in);
    }
    return is_read;
}
