// The look-ahead for typed games. It copies lines out of the source, cuts them into lexemes, and
// knows a few words of English, German and Italian that show whether moves are played or only
// discussed.
#include "base/numbers.h"
#include "game/pgn_lexer.h"
#include "game/pgn_prose.h"
#include "notation/fen.h"
#include "notation/move_pattern.h"
#include "notation/move_reader.h"

enum { LARGEST_BOARD = 16, MOVES_TRIED = 12, LINES_AHEAD = 24 };
// The look-ahead is short, since it may be repeated for each token of a line.
enum { LEXEMES_AHEAD = 10, MARKS_BEFORE_WORDS = 3, BYTES_AHEAD = 4 * MAX_TYPED_LINE };

static const char HEADINGS[] = "game- round- partie- runde- partita- ";
static const char SHORT_WORDS[] = "as at by i if ii in is it iv my no of ok on or so to we ";
static const char SEPARATORS[] = ",;|>`\"()[]";

void typed_line_peek(PgnSource *source, size_t ahead, TypedLine *line) {
    size_t length = 0;
    while (length < MAX_TYPED_LINE) {
        int c = pgn_peek(source, ahead + length);
        if (pgn_ends_line(c) || c == '{' || (c == '[' && pgn_tag_at(source, ahead + length))) {
            break;
        }
        size_t count = MAX_TYPED_LINE - length;
        size_t buffered = source->end - source->next - ahead - length;
        char *copy = line->text + length;
        *(char *)mempcpy(copy, pgn_ahead(source) + ahead + length,
                         buffered < count ? buffered : count) = '\0';
        length += 1 + strcspn(copy + 1, "\r\n{[");
    }
    line->is_cut = length == MAX_TYPED_LINE;
    const char *space = line->is_cut ? memrchr(line->text + 1, ' ', length - 1) : NULL;
    line->text[space ? (size_t)(space - line->text) : length] = '\0';
}

// Where the next line begins, or 0 if that is beyond the look-ahead.
static size_t next_line(PgnSource *source, size_t ahead) {
    while (ahead < BYTES_AHEAD && !pgn_ends_line(pgn_peek(source, ahead))) {
        const char *text = pgn_ahead(source) + ahead;
        size_t count = strnlen(text, BYTES_AHEAD - ahead);
        bool is_within_line = !memchr(text, '\n', count) && !memchr(text, '\r', count);
        ahead += is_within_line ? count : strcspn(text, "\r\n");
    }
    if (ahead >= BYTES_AHEAD || pgn_peek(source, ahead) == PGN_END) {
        return 0;
    }
    return ahead + (pgn_looks_at(source, ahead, "\r\n") ? 2 : 1);
}

// Drops a name from before moves that go on with a game, as in "Bob: 2. a6 a5".
static void drop_name(char *text) {
    Scanner scanner = {text};
    Lexeme name = scanner_next(&scanner);
    Lexeme number = scanner_next(&scanner);
    if (name.kind == LEX_WORD && !is_condition(name, number) && number.has_dot &&
        (number.number > 1 || number.has_ellipsis) &&
        scan_move_shapes(number.word.text).after.kind == LEX_END) {
        memmove(text, number.word.text, strlen(number.word.text) + 1);
    }
}

// Whether the line that begins `ahead` ends the search.
static bool try_next_line(PgnSource *source, size_t ahead, NextMoves *next_moves) {
    char *text = next_moves->line.text;
    typed_line_peek(source, ahead, &next_moves->line);
    bool meets_tag = pgn_tag_at(source, ahead + strlen(text));
    if (fen_find(text).length > 0) {
        return true;
    }
    drop_name(text);
    MoveSequence seq = scan_move_shapes(text);
    if (seq.moves > (is_verb(seq.after) ? 1 : 0)) {
        next_moves->first = scanner_peek((Scanner){text});
        return true;
    }
    next_moves->meets_tag = meets_tag;
    return meets_tag || text_is_heading(text);
}

const NextMoves *peek_next_moves(PgnSource *source, NextMoves *next_moves) {
    if (next_moves->is_known) {
        return next_moves;
    }
    next_moves->is_known = true;
    next_moves->meets_tag = false;
    next_moves->first = (Lexeme){LEX_END, {next_moves->line.text, 0}};
    size_t ahead = 0;
    for (long line = source->line + 1;
         line <= source->line + LINES_AHEAD && (ahead = next_line(source, ahead)) > 0; line++) {
        if (line > source->prose_until) {
            if (try_next_line(source, ahead, next_moves)) {
                break;
            }
            source->prose_until = line;
        }
    }
    if (next_moves->first.kind == LEX_END) {
        next_moves->line.text[0] = '\0';
    }
    return next_moves;
}

// The first byte of a letter in UTF-8. Most symbols begin with 0xC2 or 0xE2.
static bool begins_other_letter(char c) {
    return (unsigned char)c > 0xc2 && c != '\xe2';
}

// A move, however mistyped, has a digit early on, or else too few vowels: "Nbd", "exd", "Ral".
static LexemeKind kind_of_word(Word word) {
    int letters = 0;
    int capitals = 0;
    bool has_digit = false;
    bool has_vowel = false;
    bool has_file_vowel = false;
    for (int i = 0; i < word.length; i++) {
        char c = word.text[i];
        letters += is_letter(c) || begins_other_letter(c);
        capitals += c >= 'A' && c <= 'Z';
        has_digit |= is_digit(c) && letters < 5;
        has_vowel |= strchr("iouy", c) || begins_other_letter(c);
        has_file_vowel |= c == 'a' || c == 'e';
    }
    if (letters == 0 && !has_digit) {
        return LEX_MARK;
    }
    bool is_like_move = letters <= 4 && (memchr(word.text, 'x', (size_t)word.length) ||
                                         (letters == 3 && strchr("KQRBN", word.text[0])));
    bool is_spoken = has_vowel || (has_file_vowel && !is_like_move) ||
                     (capitals == letters && word.text[1] != '-');
    return letters >= 3 && !has_digit && is_spoken ? LEX_WORD : LEX_OTHER;
}

static const char *past_dots(const char *text, int *count) {
    for (;; text += *text == '.' ? 1 : strlen("…")) {
        if (*text != '.' && strncmp(text, "…", strlen("…")) != 0) {
            return text;
        }
        *count += *text == '.' ? 1 : 3;
    }
}

static bool take_number(Scanner *scanner, Lexeme *lexeme) {
    if (!is_digit(lexeme->word.text[0])) {
        return false;
    }
    Word digits = {lexeme->word.text, (int)strspn(lexeme->word.text, "0123456789")};
    const char *after = digits.text + digits.length;
    int dots = numbering_has_other_mark(after) && (*after != ')' || scanner->depth == 0);
    after = past_dots(after + dots, &dots);
    if ((dots == 0 && digits.length < lexeme->word.length) ||
        !word_to_number(digits, MAX_COUNTER, &lexeme->number)) {
        return false;
    }
    scanner->rest = past_dots(after + blank_length(after), &dots);
    lexeme->word = digits;
    lexeme->has_dot = dots > 0;
    lexeme->has_ellipsis = dots > 1;
    return true;
}

// Leaves out the dots and the stars of emphasis before a move, and the stars or a NAG after it.
static Word bare_move(Word word) {
    const char *start = past_dots(word.text + strspn(word.text, "*"), &(int){0});
    Word move = {start, word.length - (int)(start - word.text)};
    const char *nag = memchr(start, '$', (size_t)move.length);
    move.length = nag ? (int)(nag - start) : move.length;
    while (move.length > 0 && start[move.length - 1] == '*') {
        move.length--;
    }
    return move;
}

// `list` is in lower case, with a space after each entry. One that ends with a hyphen stands for
// all that begin so.
static bool is_among(Lexeme lexeme, const char *list) {
    Word word = lexeme.word;
    while (word.length > 0 && strchr(".:!?", word.text[word.length - 1])) {
        word.length--;
    }
    // Only entries with the right first letter are looked at.
    int initial = word.length == 0          ? 0
                  : is_letter(word.text[0]) ? word.text[0] | ' '
                                            : word.text[0];
    for (const char *entry = list; initial && (entry = strchr(entry, initial)); entry++) {
        if (entry > list && entry[-1] != ' ') {
            continue;
        }
        int length = (int)(strchr(entry, ' ') - entry);
        int stem = length - (length > 1 && entry[length - 1] == '-');
        if ((stem < length ? word.length >= stem : word.length == stem) &&
            strncasecmp(word.text, entry, (size_t)stem) == 0) {
            return true;
        }
    }
    return false;
}

// The number in "Game 2:" is no move's.
static void join_number_of_game(Scanner *scanner, Lexeme *lexeme) {
    if (lexeme->word.text[0] >= 'a' || is_label(*lexeme) || !is_among(*lexeme, HEADINGS)) {
        return;
    }
    const char *rest = scanner->rest;
    Word number = word_next(&rest, "");
    if (number.length > 0 && (int)strspn(number.text, "#0123456789.:)") == number.length) {
        lexeme->word.length = (int)(rest - lexeme->word.text);
        scanner->rest = rest;
    }
}

// A quick test: every move but castling names a rank.
static bool may_be_move(Word word) {
    for (int i = 0; i < word.length; i++) {
        if (is_digit(word.text[i])) {
            return true;
        }
    }
    return (word.text[0] | ' ') == 'o';
}

// A label may touch its moves, as in "Moves:1.e3". A capture has fewer letters before its colon.
static void split_label(Scanner *scanner, Word *word) {
    int letters = 0;
    while (letters < word->length && is_letter(word->text[letters])) {
        letters++;
    }
    const char *colon = word->text + letters;
    if (letters > 3 && *colon == ':' && (is_letter(colon[1]) || is_digit(colon[1]))) {
        word->length = letters + 1;
        scanner->rest = colon + 1;
    }
}

Lexeme scanner_next(Scanner *scanner) {
    const char *gap = scanner->rest;
    Lexeme lexeme = {.word = move_word_next(&scanner->rest, SEPARATORS)};
    split_label(scanner, &lexeme.word);
    for (; gap < lexeme.word.text; gap++) {
        scanner->depth = max_int(0, scanner->depth + (*gap == '(') - (*gap == ')'));
    }
    lexeme.depth = scanner->depth;
    if (strncmp(lexeme.word.text, "**", 2) == 0) {
        scanner->rest = lexeme.word.text + 2;
        return (Lexeme){LEX_MARK, {lexeme.word.text, 2}, .depth = scanner->depth};
    }
    Word move = bare_move(lexeme.word);
    int result = result_length(lexeme.word.text, &(Result){RESULT_NONE});
    MovePattern pattern;
    if (lexeme.word.length == 0) {
        lexeme.kind = LEX_END;
    } else if (result > 0 && (lexeme.word.text[0] != '*' || lexeme.word.length == 1)) {
        lexeme.kind = LEX_RESULT;
        scanner->rest = lexeme.word.text + result;
    } else if (take_number(scanner, &lexeme)) {
        lexeme.kind = LEX_NUMBER;
    } else if (may_be_move(move) &&
               move_pattern_read(move, LARGEST_BOARD, WHITE, &(Letters){0}, &pattern)) {
        lexeme = (Lexeme){LEX_MOVE, move, .depth = scanner->depth};
    } else {
        lexeme.kind = move_is_remark(move) ? LEX_MARK : kind_of_word(lexeme.word);
        join_number_of_game(scanner, &lexeme);
    }
    return lexeme;
}

Lexeme scanner_peek(Scanner scanner) {
    Lexeme lexeme = scanner_next(&scanner);
    for (int count = 1; lexeme.kind == LEX_MARK && count < LEXEMES_AHEAD; count++) {
        lexeme = scanner_next(&scanner);
    }
    return lexeme;
}

MoveSequence scan_moves(const char *text, const Position *position, Letters letters) {
    MoveSequence seq = {0};
    if (position) {
        seq.reached = *position;
    }
    Scanner scanner = {text};
    for (int since_move = 0;; since_move = seq.after.kind == LEX_MOVE ? 0 : since_move + 1) {
        Lexeme lexeme = seq.after = scanner_next(&scanner);
        Move move;
        if (lexeme.depth > 0 || since_move == LEXEMES_AHEAD ||
            (lexeme.kind != LEX_MOVE && lexeme.kind != LEX_NUMBER && lexeme.kind != LEX_MARK)) {
            return seq;
        }
        seq.has_mate_sign |= memchr(lexeme.word.text, '#', (size_t)lexeme.word.length) != NULL;
        if (lexeme.kind == LEX_MOVE && position && seq.legal == seq.moves &&
            seq.legal < MOVES_TRIED && move_try(&seq.reached, lexeme.word, &letters, &move)) {
            seq.reached.rules->play(&seq.reached, move);
            seq.legal++;
        }
        seq.moves += lexeme.kind == LEX_MOVE;
        if (seq.moves > MOVES_TRIED) {
            return seq;
        }
    }
}

bool is_number_of(Lexeme lexeme, const Position *position) {
    bool is_within_turn =
        position->rules->has_series ? position->played > 0 : position->side == BLACK;
    return lexeme.kind == LEX_NUMBER && lexeme.number == position->number &&
           (lexeme.has_ellipsis == is_within_turn ||
            (position->rules->has_series && !is_within_turn));
}

bool is_verb(Lexeme lexeme) {
    return is_among(lexeme,
                    "is isn- was wasn- would- will could- should- might has had looks seems "
                    "wins loses leads fails allows gives threatens ist war wäre è era ");
}

bool is_condition(Lexeme lexeme, Lexeme next) {
    return is_among(lexeme,
                    "if after or not instead against because view threat- hop- expect- "
                    "intend- plan- idea compare could should would wenn droht se minaccia ") ||
           (is_among(lexeme, "better best stronger besser meglio ") && is_verb(next));
}

bool tells_game_end(Lexeme lexeme) {
    return is_among(lexeme, "resign- win wins won lost loses draw- stalemate- result aufgegeben "
                            "gibt remis abbandon- vince patta ");
}

bool joins_moves(Lexeme lexeme) {
    return is_among(lexeme, "and then und dann poi ");
}

bool names_side(Lexeme lexeme) {
    return is_label(lexeme) && is_among(lexeme, "white black weiss weiß schwarz bianco nero ");
}

bool is_mistyped_move(Lexeme lexeme) {
    Word word = lexeme.word;
    if (lexeme.kind != LEX_OTHER || !is_letter(word.text[0]) || word.length < 2 ||
        is_among(lexeme, "bad be by ")) {
        return false;
    }
    return strchr("KQRBN", word.text[0]) ? !is_among(lexeme, SHORT_WORDS)
                                         : (int)strcspn(word.text, "x0123456789") < word.length;
}

int text_leading_words(const char *text) {
    int count = 0;
    bool has_word = false;
    Scanner scanner = {text};
    for (int seen = 0;; seen++) {
        Lexeme lexeme = scanner_next(&scanner);
        if (seen == LEXEMES_AHEAD || lexeme.kind == LEX_END || lexeme.kind == LEX_MOVE ||
            lexeme.kind == LEX_RESULT || lexeme.has_dot ||
            (count == 0 && (lexeme.depth > 0 || is_mistyped_move(lexeme) ||
                            (seen == MARKS_BEFORE_WORDS && lexeme.kind == LEX_MARK)))) {
            return has_word ? count : 0;
        }
        // "mate" alone belongs to its move, but not in "mate in 3".
        has_word |=
            lexeme.kind == LEX_WORD || (lexeme.kind == LEX_OTHER && is_among(lexeme, SHORT_WORDS));
        count += lexeme.kind != LEX_MARK;
    }
}

bool text_is_heading(const char *text) {
    Scanner scanner = {text};
    bool is_heading = is_among(scanner_peek(scanner), HEADINGS);
    Lexeme last = {LEX_END};
    for (Lexeme lexeme;
         (lexeme = scanner_next(&scanner)).kind != LEX_END && lexeme.kind != LEX_MOVE;
         last = lexeme) {
        Lexeme next = scanner_next(&(Scanner){scanner.rest});
        bool parts_names = is_among(lexeme, "- – — ") && last.kind == LEX_WORD &&
                           last.word.text[0] < 'a' && next.kind == LEX_WORD &&
                           next.word.text[0] < 'a';
        is_heading |= parts_names || is_among(lexeme, "vs versus ");
        if (is_verb(lexeme)) {
            return false;
        }
    }
    return is_heading;
}

bool text_has_number(const char *text, const Position *position) {
    Scanner scanner = {text};
    for (Lexeme lexeme; (lexeme = scanner_next(&scanner)).kind != LEX_END;) {
        if (lexeme.has_dot && lexeme.number >= position->number &&
            scanner_peek(scanner).kind == LEX_MOVE) {
            return true;
        }
    }
    return false;
}

bool text_is_rule(const char *text) {
    size_t length = strspn(text, "-=_*#~ ");
    return !text[length] &&
           (strncmp(text, "--", 2) == 0 || strcspn(text, " ") > 2 || strncmp(text, "* *", 3) == 0);
}

const char *text_variant_label(const char *text) {
    return word_is_in_any_case(word_next(&text, ""), "Variant:") ? word_next(&text, "").text : NULL;
}

bool fen_is_diagram(Word fen, const Position *position, const Position *usual_start,
                    const NextMoves *next_moves) {
    char text[MAX_TYPED_LINE + 1];
    *(char *)mempcpy(text, fen.text, (size_t)fen.length) = '\0';
    Position shown;
    if (!fen_read(position->rules, text, &shown, &(Error){""})) {
        return false;
    }
    bool is_same = memcmp(shown.squares, position->squares, sizeof shown.squares) == 0;
    if (is_number_of(next_moves->first, position)) {
        return is_same || !is_number_of(next_moves->first, &shown);
    }
    return is_same && (next_moves->first.kind == LEX_MOVE ||
                       scan_moves(next_moves->line.text, &shown, (Letters){0}).legal <=
                           scan_moves(next_moves->line.text, usual_start, (Letters){0}).legal);
}
