#include "game/pgn_lexer.h"

#include "base/array.h"
#include "game/game.h"
#include "notation/move_pattern.h"
#include "notation/move_reader.h"

enum { MAX_GAP = 64 };

static inline size_t past_blanks(PgnSource *source, size_t ahead) {
    for (int count = 0; count < MAX_GAP && pgn_blank_at(source, ahead); count++) {
        ahead += pgn_blank_at(source, ahead);
    }
    return ahead;
}

static size_t name_length(PgnSource *source, size_t from) {
    size_t length = 0;
    for (int c = pgn_peek(source, from); length <= MAX_TAG; c = pgn_peek(source, from + ++length)) {
        if (!is_letter(c) && !is_digit(c) && c != '_' && c != '-') {
            break;
        }
    }
    return length;
}

// Word processors put curly quotes, of three bytes, for straight ones.
static bool is_at_curly_quote(PgnSource *source, size_t ahead) {
    return pgn_looks_at(source, ahead, "“") || pgn_looks_at(source, ahead, "”") ||
           pgn_looks_at(source, ahead, "„");
}

static inline size_t quote_length(PgnSource *source, size_t ahead, bool may_be_curly) {
    if (pgn_peek(source, ahead) == '"') {
        return 1;
    }
    return may_be_curly && is_at_curly_quote(source, ahead) ? strlen("“") : 0;
}

// These tags begin a game or change what its moves mean, so a mistyped one must be reported and
// never skipped.
static bool is_vital_name(Word name) {
    static const char *const NAMES[] = {"Event", "Variant", "FEN", "TenSeries"};
    return word_index_in_any_case(name, NAMES, COUNT_OF(NAMES)) >= 0;
}

static bool is_at_tag(PgnSource *source, size_t ahead, bool starts_line) {
    if (pgn_peek(source, ahead) != '[') {
        return false;
    }
    size_t start = past_blanks(source, ahead + 1);
    size_t length = name_length(source, start);
    size_t value = past_blanks(source, start + length);
    if (length > 0 && quote_length(source, value, true)) {
        return true;
    }
    return starts_line && pgn_peek(source, value) != ']' &&
           is_vital_name((Word){pgn_ahead(source) + start, (int)length});
}

bool pgn_is_at_tag(PgnSource *source) {
    return is_at_tag(source, 0, source->line_breaks > 0);
}

bool pgn_tag_at(PgnSource *source, size_t ahead) {
    return is_at_tag(source, ahead, false);
}

static void skip_to_tag(PgnSource *source) {
    while (!pgn_ends_line(pgn_peek(source, 0)) && !pgn_is_at_tag(source)) {
        pgn_advance(source, 1);
    }
}

// The length of a closing quote and its bracket, or 0. Any other quote is part of the value.
static inline size_t closing_length(PgnSource *source, size_t ahead, bool may_be_curly) {
    size_t quote = quote_length(source, ahead, may_be_curly);
    size_t bracket = quote ? past_blanks(source, ahead + quote) : 0;
    return quote && pgn_peek(source, bracket) == ']' ? bracket + 1 - ahead : 0;
}

// A backslash before the line's closing quote is the end of a Windows path, not an escape.
static bool is_at_escape(PgnSource *source) {
    if (pgn_peek(source, 0) != '\\') {
        return false;
    }
    size_t closing = closing_length(source, 1, false);
    int next = pgn_peek(source, 1);
    return next == '\\' ||
           (next == '"' && !(closing && pgn_ends_line(pgn_peek(source, 1 + closing))));
}

static bool read_value(PgnLexer *lexer, bool may_be_curly) {
    PgnSource *source = &lexer->source;
    int length = 0;
    bool has_bracket = false;
    while (!closing_length(source, 0, may_be_curly)) {
        has_bracket |= pgn_peek(source, 0) == ']';
        if (pgn_ends_line(pgn_peek(source, 0)) || (has_bracket && pgn_is_at_tag(source))) {
            return FAIL(&lexer->fault, "the tag %.40s does not end with \"]", lexer->name);
        }
        if (length == MAX_TAG) {
            return FAIL(&lexer->fault, "the tag %.40s is longer than %d bytes", lexer->name,
                        MAX_TAG);
        }
        pgn_advance(source, is_at_escape(source));
        lexer->text[length++] = (char)pgn_peek(source, 0);
        pgn_advance(source, 1);
    }
    pgn_advance(source, closing_length(source, 0, may_be_curly));
    lexer->text[length] = '\0';
    lexer->token.word = (Word){lexer->text, length};
    return true;
}

static bool read_tag(PgnLexer *lexer) {
    PgnSource *source = &lexer->source;
    pgn_advance(source, past_blanks(source, 1));
    size_t length = name_length(source, 0);
    size_t kept = length <= MAX_TAG ? length : 0;
    *(char *)mempcpy(lexer->name, pgn_ahead(source), kept) = '\0';
    lexer->token.name = (Word){lexer->name, (int)kept};
    if (kept == 0) {
        return FAIL(&lexer->fault, "a tag must begin with a name of at most %d bytes", MAX_TAG);
    }
    pgn_advance(source, past_blanks(source, length));
    size_t quote = quote_length(source, 0, true);
    if (quote == 0) {
        return FAIL(&lexer->fault, "the value of the tag %.40s is not in double quotes%s",
                    lexer->name, pgn_peek(source, 0) > 0x7f ? ENCODING_ADVICE : "");
    }
    pgn_advance(source, quote);
    return read_value(lexer, quote > 1);
}

// Reads [Name "value"]. After a bad tag it skips to the next tag, or to the end of the line.
static TokenKind lex_tag(PgnLexer *lexer) {
    bool is_tag = pgn_is_at_tag(&lexer->source);
    bool starts_line = lexer->source.line_breaks > 0;
    if (read_tag(lexer)) {
        return TOKEN_TAG;
    }
    if (is_tag || (starts_line && lexer->token.name.length > 0)) {
        skip_to_tag(&lexer->source);
        return TOKEN_BAD_TAG;
    }
    error_set(&lexer->fault, "a [ that begins no tag");
    return TOKEN_BAD;
}

enum { MAX_WORD = 64 };

typedef struct NagSymbol {
    const char *text;
    int value;
} NagSymbol;

static const NagSymbol GLYPHS[] = {
    {"!", 1},   {"?", 2},   {"!!", 3},  {"??", 4},   {"!?", 5},   {"?!", 6},   {"=", 10},
    {"∞", 13},  {"+=", 14}, {"=+", 15}, {"+/-", 16}, {"-/+", 17}, {"±", 16},   {"∓", 17},
    {"+-", 18}, {"-+", 19}, {"⩲", 14},  {"⩱", 15},   {"+/=", 14}, {"=/+", 15}, {"N", 146},
};

static bool find_glyph(Word word, int *nag) {
    for (int i = 0; i < COUNT_OF(GLYPHS); i++) {
        if (word.length > 0 && word.text[0] == GLYPHS[i].text[0] && word_is(word, GLYPHS[i].text)) {
            *nag = GLYPHS[i].value;
            return true;
        }
    }
    return false;
}

bool pgn_read_result(Word word, Result *result) {
    char packed[LONGEST_RESULT + 1];
    int length = 0;
    for (int i = 0; i < word.length && length < LONGEST_RESULT; i++) {
        packed[length] = word.text[i];
        length += word.text[i] != ' ';
    }
    packed[length] = '\0';
    bool is_result = length > 0 && result_length(packed, result) == length;
    *result = is_result ? *result : RESULT_NONE;
    return is_result;
}

static TokenKind bad_token(PgnLexer *lexer, const char *cause) {
    error_set(&lexer->fault, "%s", cause);
    return TOKEN_BAD;
}

static bool ends_with_result(const char *text, size_t length) {
    length -= length > 0 && text[length - 1] == ' ';
    const char *blank = memrchr(text, ' ', length);
    const char *last = blank ? blank + 1 : text;
    Result result;
    return pgn_read_result((Word){last, (int)(text + length - last)}, &result);
}

// A comment that was never closed must not swallow the games after it. A line of a chapter's
// comment may look like a tag, so there a blank line must come first.
static bool is_at_next_game(PgnLexer *lexer, size_t length) {
    PgnSource *source = &lexer->source;
    if (lexer->is_chapter) {
        return source->line_breaks > 1 && pgn_is_at_tag(source);
    }
    bool is_at_tag = pgn_is_at_tag(source);
    if (is_at_tag && source->line_breaks > 0) {
        return true;
    }
    size_t tail = length < LONGEST_RESULT ? length : LONGEST_RESULT;
    return (is_at_tag || (source->line_breaks > 1 && pgn_looks_at(source, 0, "1."))) &&
           ends_with_result(lexer->text + length - tail, tail);
}

// Adds buffered bytes to the comment's text, in which runs of blanks become one space. Copying ends
// once the text is past the limit.
static size_t copy_to_comment(PgnLexer *lexer, size_t length, size_t count) {
    const char *run = pgn_ahead(&lexer->source);
    char *text = lexer->text;
    for (size_t i = 0; i < count && length <= MAX_COMMENT; i++) {
        text[length] = (char)(run[i] == '\t' ? ' ' : run[i]);
        length += text[length] != ' ' || (length > 0 && text[length - 1] != ' ');
    }
    pgn_advance(&lexer->source, count);
    return length;
}

static size_t add_line_breaks(PgnLexer *lexer, size_t length) {
    length -= length > 0 && length <= MAX_COMMENT && lexer->text[length - 1] == ' ';
    for (int i = 0; i < lexer->source.line_breaks && length > 0 && length <= MAX_COMMENT; i++) {
        lexer->text[length++] = '\n';
    }
    return length;
}

// Adds the rest of the line, up to any of `stops`, or else the space between two lines.
static size_t extend_comment(PgnLexer *lexer, size_t length, const char *stops) {
    PgnSource *source = &lexer->source;
    if (!pgn_ends_line(pgn_peek(source, 0))) {
        return copy_to_comment(lexer, length, 1 + strcspn(pgn_ahead(source) + 1, stops));
    }
    pgn_skip_space(source);
    if (lexer->is_chapter) {
        return add_line_breaks(lexer, length);
    }
    if (length > 0 && length <= MAX_COMMENT && lexer->text[length - 1] != ' ') {
        lexer->text[length++] = ' ';
    }
    return length;
}

static size_t narrow_braces(char *text, size_t length) {
    const size_t wide = strlen(WIDE_BRACE);
    size_t kept = 0;
    for (size_t i = 0; i < length; kept++) {
        bool is_brace = length - i >= wide && memcmp(text + i, WIDE_BRACE, wide) == 0;
        text[kept] = (char)(is_brace ? '}' : text[i]);
        i += is_brace ? wide : 1;
    }
    return kept;
}

static TokenKind finish_comment(PgnLexer *lexer, size_t length) {
    if (length > MAX_COMMENT) {
        error_set(&lexer->fault, "a comment is longer than %d MB", MAX_COMMENT >> 20);
        return TOKEN_BAD;
    }
    while (length > 0 && (lexer->text[length - 1] == ' ' || lexer->text[length - 1] == '\n')) {
        length--;
    }
    length = lexer->is_chapter ? narrow_braces(lexer->text, length) : length;
    lexer->text[length] = '\0';
    lexer->token.word = (Word){lexer->text, (int)length};
    return TOKEN_COMMENT;
}

static TokenKind lex_comment(PgnLexer *lexer, bool is_braced) {
    PgnSource *source = &lexer->source;
    size_t length = 0;
    pgn_advance(source, 1);
    for (int c = pgn_peek(source, 0); is_braced ? c != '}' : !pgn_ends_line(c);
         c = pgn_peek(source, 0)) {
        if (c == PGN_END || (is_braced && is_at_next_game(lexer, length))) {
            return bad_token(lexer, "a comment is not closed with }");
        }
        length = extend_comment(lexer, length, is_braced ? "[}\r\n" : "\r\n");
    }
    pgn_advance(source, is_braced);
    return finish_comment(lexer, length);
}

void pgn_take_comment(PgnLexer *lexer, size_t count) {
    lexer->token.line = lexer->source.line;
    lexer->token.line_breaks = lexer->source.line_breaks;
    lexer->token.kind = finish_comment(lexer, copy_to_comment(lexer, 0, count));
}

// Takes all up to the bracket that closes the variation, but for the braces of its comments.
static TokenKind lex_rest_of_variation(PgnLexer *lexer) {
    PgnSource *source = &lexer->source;
    size_t length = 0;
    long depth = 0;
    int comment_end = 0;
    for (int c; (c = pgn_peek(source, 0)) != PGN_END && !is_at_next_game(lexer, length);) {
        if (comment_end == 0 && (depth += (c == '(') - (c == ')')) < 0) {
            break;
        }
        if (comment_end == '\n' ? pgn_ends_line(c) : c == comment_end) {
            comment_end = 0;
        } else if (comment_end == 0) {
            comment_end = c == '{' ? '}' : c == ';' ? '\n' : 0;
        }
        if (c == '{' || c == '}') {
            pgn_advance(source, 1);
        } else {
            length = extend_comment(lexer, length, "(){};[\r\n");
        }
    }
    return finish_comment(lexer, length);
}

// The buffered text, which holds the next `count` bytes unless the line ends before them.
static const char *line_ahead(PgnSource *source, size_t count) {
    for (size_t i = source->end - source->next > count ? count : 0;
         i < count && !pgn_ends_line(pgn_peek(source, i)); i++) {
    }
    return pgn_ahead(source);
}

// A star between two squares is a capture, and a slash may give a promotion.
static bool ends_word_at_sign(PgnSource *source, size_t ahead) {
    const char *word = line_ahead(source, ahead + 3);
    const char *sign = word + ahead;
    return *sign == '*' ? !(sign[1] >= 'a' && sign[1] <= 'p' && is_digit(sign[2]))
                        : is_letter(word[0]) && move_ends_at_slash(sign);
}

static inline bool ends_word(PgnSource *source, size_t ahead) {
    int c = pgn_peek(source, ahead);
    if (is_letter(c) || is_digit(c)) {
        return false;
    }
    if (c == ' ') {
        return true;
    }
    if (c == '*' || c == '/') {
        return ends_word_at_sign(source, ahead);
    }
    return pgn_ends_line(c) || strchr("{}()[];,$!?|`\"", c) || pgn_blank_at(source, ahead);
}

static Word take(PgnSource *source, size_t length) {
    Word word = {pgn_ahead(source), (int)length};
    pgn_advance(source, length);
    return word;
}

static size_t count_digits(PgnSource *source, size_t from) {
    size_t count = 0;
    while (count < MAX_WORD && is_digit(pgn_peek(source, from + count))) {
        count++;
    }
    return count;
}

// Skips the dots of a move number, and returns how many there were.
static inline int skip_dots(PgnSource *source) {
    for (int dots = 0;; dots += dots < 3) {
        if (pgn_looks_at(source, 0, "…")) {
            pgn_advance(source, strlen("…"));
            dots = 3;
        } else if (pgn_peek(source, 0) == '.') {
            pgn_advance(source, 1);
        } else {
            return dots;
        }
    }
}

static bool is_at_other_mark(PgnSource *source, size_t ahead) {
    pgn_peek(source, ahead + 1);
    return numbering_has_other_mark(pgn_ahead(source) + ahead);
}

static bool is_at_number(PgnSource *source) {
    size_t digits = count_digits(source, 0);
    return digits > 0 && (pgn_peek(source, digits) == '.' || pgn_looks_at(source, digits, "…") ||
                          ends_word(source, digits) || is_at_other_mark(source, digits));
}

static TokenKind lex_number(PgnLexer *lexer) {
    PgnSource *source = &lexer->source;
    bool is_in_range = word_to_number(take(source, count_digits(source, 0)), 2 * MAX_COUNTER,
                                      &lexer->token.number);
    pgn_advance(source, is_at_other_mark(source, 0));
    int dots = skip_dots(source);
    source->next += pgn_blank_at(source, 0);
    lexer->token.has_ellipsis = dots + skip_dots(source) > 1;
    return is_in_range ? TOKEN_NUMBER : bad_token(lexer, "a move number is too large");
}

static TokenKind lex_nag(PgnLexer *lexer) {
    pgn_advance(&lexer->source, 1);
    Word digits = take(&lexer->source, count_digits(&lexer->source, 0));
    return word_to_number(digits, MAX_NAG, &lexer->token.number)
               ? TOKEN_NAG
               : bad_token(lexer, "a NAG is $ and a number up to 255");
}

static TokenKind lex_mark(PgnLexer *lexer) {
    int second = pgn_peek(&lexer->source, 1);
    Word mark = take(&lexer->source, second == '!' || second == '?' ? 2 : 1);
    find_glyph(mark, &lexer->token.number);
    return TOKEN_NAG;
}

// Where the word that goes on at `from` ends.
static size_t word_end(PgnSource *source, size_t from) {
    while (from < MAX_WORD && !ends_word(source, from)) {
        from++;
    }
    return from;
}

static bool lex_result(PgnLexer *lexer) {
    PgnSource *source = &lexer->source;
    Result result;
    bool is_unfinished = pgn_peek(source, 0) == '*';
    int length = result_length(line_ahead(source, is_unfinished ? 1 : LONGEST_RESULT), &result);
    if (length > 0) {
        lexer->token.number = (int)result;
        pgn_advance(source, (size_t)length);
    }
    return length > 0;
}

static bool is_at_null_move(PgnSource *source) {
    for (const char *const *text = (const char *const[]){"--", "Z0", "0000", "@@@@", NULL}; *text;
         text++) {
        if (pgn_looks_at(source, 0, *text) && ends_word(source, strlen(*text))) {
            return true;
        }
    }
    return false;
}

static TokenKind lex_word(PgnLexer *lexer) {
    PgnSource *source = &lexer->source;
    Token *token = &lexer->token;
    size_t length = word_end(source, 1);
    const char *after = line_ahead(source, length + MAX_BRACKETED_PROMOTION) + length;
    size_t promotion = (size_t)move_bracketed_promotion(after);
    token->word = take(source, promotion ? word_end(source, length + promotion) : length);
    bool may_be_glyph = !is_letter(token->word.text[0]) || length == 1;
    if (may_be_glyph && find_glyph(token->word, &token->number)) {
        return TOKEN_NAG;
    }
    return move_is_remark(token->word) ? TOKEN_REMARK : TOKEN_MOVE;
}

// A forum's closing code, such as "[/pgn]", or one for the style of text, such as "[b]".
static size_t forum_code_length(PgnSource *source) {
    enum { LONGEST_CODE = 12 };
    bool is_closing = pgn_peek(source, 1) == '/';
    size_t end = 1 + (size_t)is_closing;
    while (end < (is_closing ? LONGEST_CODE : 2) && is_letter(pgn_peek(source, end))) {
        end++;
    }
    return end > 1 && pgn_peek(source, end) == ']' ? end + 1 : 0;
}

// The length of a sign that separates moves or decorates a line, or 0.
static size_t ornament_length(PgnSource *source) {
    static const char *const BEFORE_BLANK[] = {"-", "–", "—", "•"};
    int c = pgn_peek(source, 0);
    if (c == ',' || c == '/' || c == '|' || c == '`' || c == '"' || c == '>') {
        return 1;
    }
    if (c == '[') {
        return forum_code_length(source);
    }
    for (int i = 0; (c == '-' || c > 0x7f) && i < COUNT_OF(BEFORE_BLANK); i++) {
        size_t length = strlen(BEFORE_BLANK[i]);
        if (pgn_looks_at(source, 0, BEFORE_BLANK[i]) && pgn_blank_at(source, length)) {
            return length;
        }
    }
    return c == '*' && pgn_peek(source, 1) == '*' && pgn_peek(source, 2) != '*' ? 2 : 0;
}

void pgn_skip_filler(PgnLexer *lexer) {
    PgnSource *source = &lexer->source;
    for (;;) {
        pgn_skip_space(source);
        int c = pgn_peek(source, 0);
        if (is_letter(c) || is_digit(c) || c == '{') {
            return;
        }
        size_t ornament = ornament_length(source);
        if (c == '%' && source->line_breaks > 0) {
            pgn_skip_line(source);
        } else if (ornament > 0) {
            source->next += ornament;
        } else if (skip_dots(source) == 0) {
            return;
        }
    }
}

static TokenKind lex_token(PgnLexer *lexer) {
    int c = pgn_peek(&lexer->source, 0);
    switch (c) {
    case PGN_END:
        return TOKEN_END;
    case '[':
        return lex_tag(lexer);
    case '{':
    case ';':
        return lex_comment(lexer, c == '{');
    case '(':
    case ')':
        if (c == '(' && lex_result(lexer)) {
            return TOKEN_RESULT;
        }
        pgn_advance(&lexer->source, 1);
        return c == '(' ? TOKEN_OPEN : TOKEN_CLOSE;
    case '$':
        return lex_nag(lexer);
    case '!':
    case '?':
        return lex_mark(lexer);
    default:
        if (!is_letter(c) && (c < '2' || c > '9') && lex_result(lexer)) {
            return TOKEN_RESULT;
        }
        return is_at_number(&lexer->source) ? lex_number(lexer) : lex_word(lexer);
    }
}

void pgn_lex_at(PgnLexer *lexer, bool is_in_variation) {
    lexer->token.line = lexer->source.line;
    lexer->token.line_breaks = lexer->source.line_breaks;
    lexer->token.kind = is_in_variation && is_at_null_move(&lexer->source)
                            ? lex_rest_of_variation(lexer)
                            : lex_token(lexer);
}

void pgn_lex(PgnLexer *lexer) {
    pgn_skip_filler(lexer);
    pgn_lex_at(lexer, false);
}

bool pgn_comment_follows(PgnLexer *lexer) {
    while (pgn_blank_at(&lexer->source, 0)) {
        pgn_advance(&lexer->source, pgn_blank_at(&lexer->source, 0));
    }
    return pgn_peek(&lexer->source, 0) == '{';
}
