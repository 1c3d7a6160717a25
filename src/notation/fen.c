#include "notation/fen.h"

#include <stdio.h>

#include "base/numbers.h"
#include "notation/coordinates.h"
#include "rules/variants.h"

// Web addresses have underscores for spaces.
#define SPACES "_"
#define FIELD_ENDS SPACES ";"

static int count_ranks(Word board) {
    int ranks = 1;
    for (int i = 0; i < board.length; i++) {
        ranks += board.text[i] == '/';
    }
    return ranks;
}

// Programs that also play crazyhouse add its pockets, here empty: "[]", "[-]" or a last slash.
static Word without_pockets(Word board) {
    for (const char *const *pockets = (const char *const[]){"[]", "[-]", "/", NULL}; *pockets;
         pockets++) {
        int length = board.length - (int)strlen(*pockets);
        if (length > 0 && word_is((Word){board.text + length, board.length - length}, *pockets)) {
            return (Word){board.text, length};
        }
    }
    return board;
}

static bool read_empty_run(Word *rest, int size, int *run, Error *error) {
    Word digits = {rest->text, 0};
    while (digits.length < rest->length && is_digit(rest->text[digits.length])) {
        digits.length++;
    }
    if (!word_to_number(digits, size, run) || digits.text[0] == '0') {
        return FAIL(error, "a run of empty squares is 1 to %d, not %.*s", size, WORD_SHOWN(digits));
    }
    *rest = (Word){rest->text + digits.length, rest->length - digits.length};
    return true;
}

static bool read_piece(Word *rest, Piece *piece, Error *error) {
    *piece = piece_from_letter(rest->text[0]);
    if (*piece == NO_PIECE) {
        return FAIL(error, "no piece letter or number at \"%.*s\"", WORD_SHOWN(*rest));
    }
    // Some programs mark a promoted piece with a tilde.
    int length = rest->length > 1 && rest->text[1] == '~' ? 2 : 1;
    *rest = (Word){rest->text + length, rest->length - length};
    return true;
}

static bool read_rank(Word rest, int rank, Position *position, Error *error) {
    int size = position->rules->size;
    int file = 0;
    while (rest.length > 0) {
        int run = 1;
        Piece piece = NO_PIECE;
        if (is_digit(rest.text[0]) ? !read_empty_run(&rest, size, &run, error)
                                   : !read_piece(&rest, &piece, error)) {
            return false;
        }
        if (file + run > size) {
            return FAIL(error, "it has more than %d squares", size);
        }
        position->squares[square_at(file, rank)] = piece;
        file += run;
    }
    return file == size || FAIL(error, "it has %d squares, not %d", file, size);
}

static bool read_board(Word board, Position *position, Error *error) {
    const Rules *rules = position->rules;
    if (board.length == 0) {
        return FAIL(error, "board: it is missing");
    }
    if (board.text[board.length - 1] == ']') {
        return FAIL(error, "board: it has pieces in hand, and no game here has drops");
    }
    if (count_ranks(board) != rules->size) {
        return FAIL(error, "board: %s has %d ranks, not %d", rules->title, rules->size,
                    count_ranks(board));
    }
    const char *start = board.text;
    const char *end = board.text + board.length;
    for (int rank = rules->size - 1; rank >= 0; rank--) {
        const char *slash = rank > 0 ? memchr(start, '/', (size_t)(end - start)) : end;
        if (!read_rank((Word){start, (int)(slash - start)}, rank, position, error)) {
            return FAIL_AT(error, "board, rank %d", rank + 1);
        }
        start = slash + 1;
    }
    return true;
}

static bool read_side(Word field, Position *position, Error *error) {
    if (field.length == 0) {
        return FAIL(error, "side to move: it is missing; add w or b");
    }
    if (!word_is_in_any_case(field, "w") && !word_is_in_any_case(field, "b")) {
        return FAIL(error, "side to move: expected w or b, not \"%.*s\"", WORD_SHOWN(field));
    }
    position->side = word_is_in_any_case(field, "w") ? WHITE : BLACK;
    position->number = position->rules->has_series && position->side == BLACK ? 2 : 1;
    return true;
}

// Word processors lengthen a hyphen that stands alone.
static bool is_dash(Word field) {
    return word_is(field, "-") || word_is(field, "–") || word_is(field, "—");
}

static const char CASTLING_LETTERS[] = "KQkq";

// Shredder's form names the rook's file. Only the corners give a right.
static bool read_castling(Word field, Position *position, Error *error) {
    for (int i = 0; i < 4; i++) {
        if (memchr(field.text, CASTLING_LETTERS[i], (size_t)field.length) ||
            memchr(field.text, "HAha"[i], (size_t)field.length)) {
            position->castling |= (uint8_t)(1 << i);
        }
    }
    bool is_rights = (int)strspn(field.text, "KQkqABCDEFGHabcdefgh") >= field.length;
    return is_rights || is_dash(field) ||
           FAIL(error, "castling: expected - or letters such as KQkq, not \"%.*s\"",
                WORD_SHOWN(field));
}

// A series FEN may list several squares. Which rank counts is known only after the last field.
static bool read_en_passant(Word field, const Rules *rules, uint8_t *files_by_rank, Error *error) {
    if (field.length == 0 || is_dash(field)) {
        return true;
    }
    Word rest = field;
    for (Square passed; (passed = coordinates_take_square(&rest, rules->size)) != NO_SQUARE;) {
        files_by_rank[rank_of(passed)] |= (uint8_t)(1 << file_of(passed));
        if (!rules->has_series) {
            break;
        }
    }
    return rest.length == 0 ||
           FAIL(error, "en passant: expected - or a square, not \"%.*s\"", WORD_SHOWN(field));
}

static bool is_counter_opcode(Word word) {
    return word_is_in_any_case(word, "hmvc") || word_is_in_any_case(word, "fmvn");
}

// EPD operations end with a semicolon, though people leave it off after the common ones.
static bool are_operations(const char *text) {
    Word opcode = word_next(&text, SPACES);
    return word_is(opcode, "bm") || word_is(opcode, "am") || word_is(opcode, "id") ||
           is_counter_opcode(opcode) || opcode.text[0] == ';' ||
           (is_letter(opcode.text[0]) && strchr(opcode.text, ';'));
}

// A number that a FEN gives by its place, and EPD by its opcode.
typedef struct Counter {
    const char *name;
    int min;
    int max;
    int *value;
    bool is_given;
} Counter;

static bool read_counter(Counter *counter, Word field, Error *error) {
    int value;
    if (!word_to_number(field, counter->max, &value) || value < counter->min) {
        return FAIL(error, "%s: expected a number from %d to %d, not \"%.*s\"", counter->name,
                    counter->min, counter->max, WORD_SHOWN(field));
    }
    if (counter->is_given && value != *counter->value) {
        return FAIL(error, "%s: it is given as both %d and %d", counter->name, *counter->value,
                    value);
    }
    *counter->value = value;
    counter->is_given = true;
    return true;
}

// Leaves the counter alone when the fields have ended.
static bool read_field(const char **text, Counter *counter, Error *error) {
    if (are_operations(*text)) {
        return true;
    }
    Word field = word_next(text, FIELD_ENDS);
    return field.length == 0 || read_counter(counter, field, error);
}

static bool read_operations(const char *text, Counter *clock, Counter *number, Error *error) {
    bool is_quoted = false;
    Word word = word_next(&(const char *){text}, SPACES);
    if (word.length > 0 && !are_operations(text)) {
        return FAIL(error, "unexpected \"%.*s\" after the last field", WORD_SHOWN(word));
    }
    // Within an operand, such as the name "long_hmvc", it is no opcode. People leave off
    // semicolons.
    for (bool is_operand = false; (word = word_next(&text, FIELD_ENDS)).length > 0;) {
        Word value = word_next(&(const char *){text}, FIELD_ENDS);
        bool has_number = value.length > 0 && is_digit(value.text[0]);
        if (!is_quoted && is_counter_opcode(word) && (!is_operand || has_number) &&
            !read_counter(word_is_in_any_case(word, "hmvc") ? clock : number, value, error)) {
            return FAIL_AT(error, "%.*s", WORD_SHOWN(word));
        }
        is_operand = !memchr(text, ';', (size_t)(value.text - text));
        for (int i = 0; i < word.length; i++) {
            is_quoted ^= word.text[i] == '"' && (i == 0 || word.text[i - 1] != '\\');
        }
    }
    return true;
}

static bool read_counters(const char *text, Position *position, Error *error) {
    bool has_series = position->rules->has_series;
    Counter clock = {"clock", 0, MAX_COUNTER, &position->clock};
    // Editors often write move number 0.
    Counter number = has_series ? (Counter){"series", 1, MAX_SERIES + 1, &position->number}
                                : (Counter){"move number", 0, MAX_COUNTER, &position->number};
    bool is_read =
        read_field(&text, &clock, error) && read_field(&text, &number, error) &&
        (!has_series ||
         read_field(&text, &(Counter){"played", 0, position->number - 1, &position->played},
                    error)) &&
        read_operations(text, &clock, &number, error);
    position->number = max_int(position->number, 1);
    return is_read;
}

bool fen_read(const Rules *rules, const char *text, Position *position, Error *error) {
    char unwrapped[MAX_WRAPPED_FEN];
    text = fen_unwrap(text, unwrapped);
    Word board = without_pockets(word_next(&text, SPACES));
    Position read = {.rules = rules ? rules : variant_of_size(count_ranks(board))};
    uint8_t passed_by_rank[RANK_STEP] = {0};
    bool is_read =
        read_board(board, &read, error) && read_side(word_next(&text, FIELD_ENDS), &read, error) &&
        read_castling(word_next(&text, FIELD_ENDS), &read, error) &&
        read_en_passant(word_next(&text, FIELD_ENDS), read.rules, passed_by_rank, error) &&
        read_counters(text, &read, error);
    read.en_passant = passed_by_rank[position_passed_rank(&read)];
    if (!is_read || !read.rules->validate(&read, error)) {
        return FAIL_AT(error, "bad FEN");
    }
    *position = read;
    return true;
}

static char *write_empty_run(char *end, int run) {
    if (run >= 10) {
        *end++ = '1';
    }
    if (run > 0) {
        *end++ = (char)('0' + run % 10);
    }
    return end;
}

static char *write_rank(char *end, const Position *position, int rank) {
    int run = 0;
    for (int file = 0; file < position->rules->size; file++) {
        Piece piece = position->squares[square_at(file, rank)];
        if (piece == NO_PIECE) {
            run++;
        } else {
            end = write_empty_run(end, run);
            *end++ = piece_letter(piece);
            run = 0;
        }
    }
    return write_empty_run(end, run);
}

static char *write_rights(char *end, const Position *position) {
    for (int i = 0; i < 4; i++) {
        if (position->castling >> i & 1) {
            *end++ = CASTLING_LETTERS[i];
        }
    }
    end = stpcpy(end, position->castling ? " " : "- ");
    for (int file = 0; file < 8; file++) {
        if (position->en_passant >> file & 1) {
            end = stpcpy(end, square_name(square_at(file, position_passed_rank(position))).text);
        }
    }
    return stpcpy(end, position->en_passant ? "" : "-");
}

Fen fen_write(const Position *position) {
    Fen fen;
    char *end = fen.text;
    for (int rank = position->rules->size - 1; rank >= 0; rank--) {
        end = write_rank(end, position, rank);
        *end++ = rank > 0 ? '/' : ' ';
    }
    const char *limit = fen.text + sizeof fen.text;
    end = write_rights(stpcpy(end, position->side == WHITE ? "w " : "b "), position);
    // The counters stop at their limit, so that whatever is written can be read.
    end += snprintf(end, (size_t)(limit - end), " %d %d", min_int(position->clock, MAX_COUNTER),
                    min_int(position->number, MAX_COUNTER));
    if (position->played > 0) {
        snprintf(end, (size_t)(limit - end), " %d", position->played);
    }
    return fen;
}

Position fen_start_position(const Rules *rules) {
    Position position;
    Error unused;
    fen_read(rules, rules->start_fen, &position, &unused);
    return position;
}

bool fen_read_or_usual(const Rules *rules, const char *text, Position *position, Error *error) {
    return fen_read(rules, text ? text : (rules ? rules : VARIANTS[0])->start_fen, position, error);
}

bool fen_is_usual_start(const Position *position) {
    return strcmp(fen_write(position).text, position->rules->start_fen) == 0;
}
