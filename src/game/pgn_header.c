// Until the moves begin, each line that is no tag is classified as a title, a FEN, a variant's name
// or the first moves, by the words on it and by whether its moves are legal from the start so far.
#include "game/pgn_header.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"
#include "game/pgn_lexer.h"
#include "notation/fen.h"
#include "rules/variants.h"

// What a line before the moves holds, if it is not a tag.
typedef enum TitleKind {
    TITLE_TEXT,    // which belongs to no game
    TITLE_FEN,     // after any label
    TITLE_VARIANT, // the name after "Variant:"
    TITLE_MOVES,   // after any words that introduce them
} TitleKind;

typedef struct Title {
    TitleKind kind;
    Word word;           // in the line: the FEN, the name, or where the moves begin
    const char *skipped; // legal moves in the text, or NULL
} Title;

// What is known of the game before a possible title.
typedef struct TitleContext {
    const Position *start;
    const Position *last_end; // of the game before, or NULL
    Language language;
    bool has_tags;
    bool has_fen;
} TitleContext;

enum { MOVES_IN_NO_TITLE = 4 };

// When in doubt a line counts as moves, so that a mistyped game is reported and not skipped: "1. e9
// b5" is a game, while "1. Early games" and "e3 wins" are titles.
static bool begins_with_moves(const char *text, const TitleContext *context) {
    Scanner scanner = {text};
    Lexeme first = scanner_next(&scanner);
    Lexeme second = scanner_next(&scanner);
    MoveSequence seq = scan_moves(text, context->start, (Letters){context->language});
    if (first.kind == LEX_MOVE || (first.kind == LEX_NUMBER && second.kind == LEX_MOVE)) {
        bool has_words = is_followed_by_words(&seq);
        bool is_discussed =
            is_verb(seq.after) ? seq.moves <= 2 : first.kind == LEX_MOVE && seq.moves == 1;
        return !has_words || !is_discussed || (seq.legal > 0 && context->has_fen);
    }
    if (first.kind != LEX_NUMBER || (first.number != 1 && !first.has_dot)) {
        return false;
    }
    if (first.has_ellipsis || scanner_next(&scanner).kind == LEX_MOVE) {
        return true;
    }
    return second.kind != LEX_NUMBER &&
           (second.depth > 0 || text_leading_words(second.word.text) == 0);
}

// A line that is mostly moves is a game, however it begins.
static bool is_mostly_moves(const char *text) {
    int moves = 0;
    int words = 0;
    Lexeme last = {LEX_END};
    Scanner scanner = {text};
    for (Lexeme lexeme; (lexeme = scanner_next(&scanner)).kind != LEX_END; last = lexeme) {
        moves += lexeme.kind == LEX_MOVE;
        words += lexeme.kind == LEX_WORD;
    }
    return last.kind == LEX_RESULT ? moves > 0 && moves >= words
                                   : moves >= MOVES_IN_NO_TITLE - 1 && moves > words;
}

// What moves inside a possible title are: nothing of note, a part of the title that deserves a
// warning, or the start of the game.
typedef enum TitleMeaning { MEANS_NOTHING, MEANS_TITLE, MEANS_GAME } TitleMeaning;

static bool is_first_number(Lexeme lexeme, const Position *start) {
    return lexeme.kind == LEX_NUMBER &&
           ((lexeme.number == 1 && !lexeme.has_ellipsis) || is_number_of(lexeme, start));
}

static TitleMeaning meaning_of(PgnSource *source, NextMoves *next_moves, InlineMoves found,
                               const TitleContext *context) {
    const char *text = found.lexeme.word.text;
    Letters letters = {context->language};
    MoveSequence seq = scan_moves(text, context->start, letters);
    Word before = found.before.word;
    bool is_first = is_first_number(found.lexeme, context->start);
    bool follows_typo = found.before.kind == LEX_OTHER && is_letter(before.text[0]) &&
                        is_digit(before.text[before.length - 1]);
    if (!is_first && (seq.legal == 0 || follows_typo)) {
        return scan_moves(text, context->last_end, letters).legal > 1 ? MEANS_TITLE : MEANS_NOTHING;
    }
    bool has_label = is_label(found.before);
    if (seq.moves >= MOVES_IN_NO_TITLE || seq.after.kind == LEX_RESULT ||
        (found.is_in_heading && has_label)) {
        return MEANS_GAME;
    }
    peek_next_moves(source, next_moves);
    bool opens_line = found.before.kind == LEX_END;
    bool begins_below = is_first_number(next_moves->first, context->start) ||
                        (next_moves->meets_tag && !context->has_tags);
    bool goes_on = next_moves->first.kind == LEX_NUMBER
                       ? is_first
                       : scan_moves(next_moves->line.text, &seq.reached, letters).legal > 0;
    bool is_discussed =
        found.is_conditional || (is_verb(seq.after) && !(opens_line && tells_game_end(seq.after)));
    bool is_game = context->has_fen || (context->has_tags && is_first) ||
                   (!is_discussed && (has_label || (is_first && seq.moves > 1) || seq.legal > 1));
    if ((goes_on || is_game) && !begins_below) {
        return MEANS_GAME;
    }
    return seq.legal > (is_first && opens_line ? 0 : 1) ? MEANS_TITLE : MEANS_NOTHING;
}

static Title look_for_moves(PgnSource *source, const char *text, const TitleContext *context) {
    Title title = {TITLE_TEXT, word_of(text)};
    InlineMoves found = {.is_in_heading = text_is_heading(text)};
    NextMoves next_moves = {false};
    bool is_in_sequence = false;
    for (Scanner scanner = {text}; (found.lexeme = scanner_next(&scanner)).kind != LEX_END;) {
        Lexeme lexeme = found.lexeme;
        Lexeme next = scanner_next(&(Scanner){scanner.rest});
        if (is_label(found.before) && is_first_number(lexeme, context->start) && lexeme.has_dot &&
            next.kind == LEX_OTHER && text_leading_words(next.word.text) == 0) {
            return (Title){TITLE_MOVES, lexeme.word};
        }
        if (!is_in_sequence && (lexeme.kind == LEX_NUMBER ? next : lexeme).kind == LEX_MOVE) {
            TitleMeaning meaning = meaning_of(source, &next_moves, found, context);
            if (meaning == MEANS_GAME && lexeme.depth == 0) {
                return (Title){TITLE_MOVES, lexeme.word};
            }
            title.skipped = meaning == MEANS_NOTHING ? title.skipped : lexeme.word.text;
            is_in_sequence = true;
        }
        is_in_sequence &= lexeme.kind != LEX_WORD && lexeme.kind != LEX_OTHER;
        found.is_conditional |= is_condition(lexeme, next);
        found.before = lexeme;
    }
    return !title.skipped && is_mostly_moves(text) ? (Title){TITLE_MOVES, word_of(text)} : title;
}

// Classifies the source's next line, of which `line` is a copy. It consumes nothing.
static Title classify_title(PgnSource *source, const TypedLine *line, TitleContext context) {
    const char *text = line->text;
    const char *variant = text_variant_label(text);
    if (variant && scan_move_shapes(variant).moves == 0) {
        return (Title){TITLE_VARIANT, word_of(variant)};
    }
    Word fen = fen_find(text);
    if (fen.length > 0 && (fen.text == text || scan_move_shapes(text).moves == 0)) {
        return (Title){TITLE_FEN, fen};
    }
    // Among tags, only plain words are a title: not a tag that has lost its bracket, for one.
    bool is_plain = (text_leading_words(text) > 0 && !strstr(text, "\"]")) || text_is_rule(text) ||
                    scan_move_shapes(text).moves > 0;
    if (begins_with_moves(text, &context) || (context.has_tags && !is_plain)) {
        return (Title){TITLE_MOVES, word_of(text)};
    }
    return look_for_moves(source, text, &context);
}

static size_t past_space(PgnSource *source, size_t ahead) {
    enum { MAX_GAP = 64 };
    size_t end = ahead + MAX_GAP;
    while (ahead < end && pgn_peek(source, ahead) > 0 && pgn_peek(source, ahead) <= ' ') {
        ahead++;
    }
    return ahead;
}

// Whether JSON begins here, whose braces would pass for comments.
static bool is_at_json(PgnSource *source) {
    enum { LONGEST_KEY = 40 };
    size_t ahead = pgn_peek(source, 0) == '[' ? past_space(source, 1) : 0;
    if (pgn_peek(source, ahead) != '{' ||
        pgn_peek(source, ahead = past_space(source, ahead + 1)) != '"') {
        return false;
    }
    for (size_t end = ++ahead + LONGEST_KEY;
         ahead < end && (is_letter(pgn_peek(source, ahead)) || pgn_peek(source, ahead) == '_');) {
        ahead++;
    }
    if (!pgn_looks_at(source, ahead, "\":")) {
        return false;
    }
    int value = pgn_peek(source, past_space(source, ahead + 2));
    return is_digit(value) || (value > 0 && strchr("\"{[tfn", value));
}

static const char *const SETUP_TAGS[SETUP_TAG_COUNT] = {"Variant", "FEN", "TenSeries"};

void pgn_note_error(PgnReport *report, long line, const Error *cause) {
    if (!report->has_failed) {
        error_set(report->error, "game %ld, line %ld: %s", report->game_number, line,
                  cause->message);
    }
    report->has_failed = true;
}

void pgn_note_warning(PgnReport *report, long line, const char *format, ...) {
    Error earlier = report->warning;
    Error added;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added.message, sizeof added.message, format, arguments);
    va_end(arguments);
    if (line > 0) {
        error_locate(&added, "line %ld", line);
    }
    if (strlen(earlier.message) + strlen(added.message) + 2 < ERROR_SIZE) {
        error_set(&report->warning, "%s%s%s", earlier.message, earlier.message[0] ? "; " : "",
                  added.message);
    }
}

static bool is_tag_named(const Token *token, const char *name) {
    return token_is_tag(token) && word_is_in_any_case(token->name, name);
}

// A game may have tags and no moves. A repeated tag then shows that the next game has begun.
static bool repeats_header(const Game *game, const Token *token) {
    return game->tag_count > 0 &&
           (token->line_breaks > 1 ? game_tag(game, token->name.text) != NULL
                                   : is_tag_named(token, game_text(game, game->tags[0].name)));
}

// Rewrites the text in place, with one plain space between its words and none around them.
static Word with_plain_spaces(char *text) {
    char *end = text;
    const char *rest = text;
    for (Word word = word_next(&rest, ""); word.length > 0; word = word_next(&rest, "")) {
        if (end > text) {
            *end++ = ' ';
        }
        end = (char *)memmove(end, word.text, (size_t)word.length) + word.length;
    }
    return (Word){text, (int)(end - text)};
}

// `value` is rewritten.
static bool add_setup_tag(PgnHeader *header, Game *game, SetupTag tag, char *value, long line,
                          Error *error) {
    header->tag_lines[tag] = line;
    Word plain = with_plain_spaces(value);
    const char *earlier = game_tag(game, SETUP_TAGS[tag]);
    return earlier && !word_is(plain, earlier)
               ? FAIL(error, "two %s tags disagree", SETUP_TAGS[tag])
               : game_add_tag(game, word_of(SETUP_TAGS[tag]), plain, error);
}

static bool take_tag(PgnHeader *header, PgnLexer *lexer, Game *game) {
    const Token *token = &lexer->token;
    for (SetupTag tag = 0; tag < SETUP_TAG_COUNT; tag++) {
        if (is_tag_named(token, SETUP_TAGS[tag])) {
            return add_setup_tag(header, game, tag, lexer->text, token->line, &lexer->fault);
        }
    }
    return game_add_tag(game, token->name, token->word, &lexer->fault);
}

// A tag that is empty, or "?", says nothing.
static const char *given_tag(const Game *game, SetupTag tag) {
    const char *value = game_tag(game, SETUP_TAGS[tag]);
    return value && value[0] && strcmp(value, "?") != 0 ? value : NULL;
}

bool pgn_names_variant(const Game *game) {
    return given_tag(game, SETUP_VARIANT) != NULL;
}

static const Position *default_start(PgnHeader *header, const Rules *rules) {
    const Position *given = header->defaults.start;
    if (given && (!rules || rules == given->rules)) {
        return given;
    }
    rules = rules ? rules : VARIANTS[0];
    if (header->usual_start.rules != rules) {
        header->usual_start = fen_start_position(rules);
    }
    return &header->usual_start;
}

const Position *pgn_untagged_start(PgnHeader *header) {
    return default_start(header, header->defaults.rules);
}

// The start that the header gives so far.
static Position read_start(PgnHeader *header, const Game *game, PgnReport *report) {
    Error cause;
    const char *variant = given_tag(game, SETUP_VARIANT);
    const Rules *rules = variant ? variant_named(variant, &cause) : header->defaults.rules;
    if (variant && !rules) {
        pgn_note_error(report, header->tag_lines[SETUP_VARIANT], &cause);
    }
    Position start = *default_start(header, rules);
    if (header->typed_fen_line && !fen_read(rules, header->typed_fen, &start, &cause)) {
        pgn_note_error(report, header->typed_fen_line, &cause);
    }
    Position typed = start;
    const char *fen = given_tag(game, SETUP_FEN);
    if (fen && !fen_read(rules, fen, &start, &cause)) {
        pgn_note_error(report, header->tag_lines[SETUP_FEN], &cause);
    }
    if (header->typed_fen_line && position_key(&typed) != position_key(&start)) {
        error_set(&cause, "this position and the game's FEN tag disagree");
        pgn_note_error(report, header->typed_fen_line, &cause);
    }
    return start;
}

static bool read_ten_series(const char *value, TenSeries *agreed, Error *error) {
    static const char *const WORDS[] = {"off", "on", "false", "true", "no", "yes"};
    int index = word_index_in_any_case(word_of(value), WORDS, COUNT_OF(WORDS));
    if (index >= 0) {
        *agreed = ten_series_agreed(index % 2);
    }
    return index >= 0 || FAIL(error, "the TenSeries tag is on or off, not \"%.40s\"", value);
}

static void set_up(PgnHeader *header, Game *game, PgnReport *report) {
    Position start = read_start(header, game, report);
    history_start(&game->main_line, &start);
    Error cause;
    const char *ten_series = given_tag(game, SETUP_TEN_SERIES);
    if (ten_series && !read_ten_series(ten_series, &game->main_line.ten_series, &cause)) {
        pgn_note_error(report, header->tag_lines[SETUP_TEN_SERIES], &cause);
    }
    const char *result = game_tag(game, "Result");
    if (result) {
        pgn_read_result(word_of(result), &game->declared);
    }
}

// One game's header as it is being read.
typedef struct HeaderReader {
    PgnHeader *header;
    PgnLexer *lexer;
    Game *game;
    PgnReport *report;
    bool has_tags; // in brackets, good or bad
    bool knows_start;
    Position start; // by the header so far
} HeaderReader;

static Title peek_title(HeaderReader *reader, size_t ahead, TypedLine *line) {
    PgnHeader *header = reader->header;
    if (!reader->knows_start) {
        reader->start = read_start(header, reader->game, &(PgnReport){.has_failed = true});
        reader->knows_start = true;
    }
    bool has_fen = header->typed_fen_line || given_tag(reader->game, SETUP_FEN);
    TitleContext context = {&reader->start, header->last_end.rules ? &header->last_end : NULL,
                            header->defaults.language, reader->has_tags, has_fen};
    typed_line_peek(&reader->lexer->source, ahead, line);
    return classify_title(&reader->lexer->source, line, context);
}

// Warns if the semicolon comment that begins here looks like a position, or like the first moves.
static void warn_of_comment(HeaderReader *reader) {
    TypedLine line;
    Title title = peek_title(reader, 1, &line);
    MoveSequence seq =
        scan_moves(line.text, &reader->start, (Letters){reader->header->defaults.language});
    if (title.kind == TITLE_FEN || (title.kind == TITLE_MOVES && seq.legal > 1)) {
        pgn_note_warning(reader->report, reader->lexer->source.line,
                         "\"%.40s\" reads as %s, but is taken for a comment",
                         word_next(&title.word.text, "").text,
                         title.kind == TITLE_FEN ? "a position" : "moves");
    }
}

// Whether a FEN after a game is just a diagram of its final position.
static bool shows_last_end(const HeaderReader *reader, Word fen) {
    PgnHeader *header = reader->header;
    if (!header->last_end.rules || reader->game->tag_count > 0) {
        return false;
    }
    NextMoves next_moves = {false};
    peek_next_moves(&reader->lexer->source, &next_moves);
    next_moves.first.kind = LEX_END;
    return fen_is_diagram(fen, &header->last_end, pgn_untagged_start(header), &next_moves);
}

// A brace in a title need not be closed, so it reaches no further than its line.
static void skip_braces(PgnSource *source) {
    for (int c = 0;
         c != '}' && !pgn_ends_line(c = pgn_peek(source, 0)) && !pgn_is_at_tag(source);) {
        pgn_advance(source, 1);
    }
}

// Consumes a title line. Text that follows tags is kept as the game's first comment.
static void take_title(const HeaderReader *reader, Title title, TypedLine *line) {
    PgnHeader *header = reader->header;
    PgnLexer *lexer = reader->lexer;
    long number = lexer->source.line;
    size_t start = (size_t)(title.word.text - line->text);
    size_t end = title.kind == TITLE_MOVES ? start : start + (size_t)title.word.length;
    bool is_kept = true;
    if (title.skipped) {
        pgn_note_warning(reader->report, number, "\"%.40s\" reads as moves, but is taken for a %s",
                         title.skipped, reader->has_tags ? "comment" : "title");
    }
    if (title.kind == TITLE_FEN && !shows_last_end(reader, title.word)) {
        *(char *)mempcpy(header->typed_fen, title.word.text, end - start) = '\0';
        header->typed_fen_line = number;
    }
    if (end > 0) {
        pgn_take_comment(lexer, end);
    }
    if (title.kind == TITLE_VARIANT) {
        is_kept = add_setup_tag(header, reader->game, SETUP_VARIANT, line->text + start, number,
                                &lexer->fault);
    } else if (title.kind != TITLE_FEN && end > 0 && reader->has_tags) {
        is_kept = game_add_comment(reader->game, ROOT_NODE, lexer->text, &lexer->fault);
    } else if (title.kind == TITLE_TEXT && pgn_peek(&lexer->source, 0) == '{') {
        skip_braces(&lexer->source);
    }
    if (!is_kept) {
        pgn_note_error(reader->report, number, &lexer->fault);
    }
}

static bool may_be_title(const HeaderReader *reader) {
    PgnSource *source = &reader->lexer->source;
    int c = pgn_peek(source, 0);
    if (reader->has_tags && (strchr("[;$!?", c) || pgn_looks_at(source, 0, "1."))) {
        return false;
    }
    return c != PGN_END && c != '{' && !pgn_is_at_tag(source);
}

// Consumes lines that are not PGN, up to a tag, a comment or moves.
static HeaderEnd read_titles(HeaderReader *reader) {
    PgnHeader *header = reader->header;
    PgnSource *source = &reader->lexer->source;
    for (TitleKind kind = TITLE_TEXT; kind != TITLE_MOVES;) {
        pgn_skip_filler(reader->lexer);
        if (!reader->has_tags && is_at_json(source)) {
            return HEADER_AT_JSON;
        }
        if (pgn_peek(source, 0) == ';' && source->line_breaks > 0) {
            warn_of_comment(reader);
        }
        if (!may_be_title(reader)) {
            break;
        }
        if (pgn_peek(source, 0) == ';' && source->line_breaks > 0) {
            pgn_skip_line(source);
            continue;
        }
        TypedLine line;
        Title title = peek_title(reader, 0, &line);
        kind = title.kind;
        if (kind == TITLE_FEN && header->typed_fen_line) {
            return HEADER_ALONE;
        }
        take_title(reader, title, &line);
        reader->knows_start = kind == TITLE_TEXT;
    }
    return HEADER_AT_TOKEN;
}

// Comments between games are kept for the next one, unless it begins with tags.
static void take_token(HeaderReader *reader) {
    PgnLexer *lexer = reader->lexer;
    const Token *token = &lexer->token;
    GameNode *root = &reader->game->nodes[ROOT_NODE];
    bool is_kept;
    if (token->kind != TOKEN_COMMENT) {
        if (!reader->has_tags) {
            root->comment = NO_TEXT;
            root->clock_ms = NO_CLOCK;
        }
        reader->has_tags = true;
        reader->knows_start = false;
        is_kept = token->kind == TOKEN_TAG && take_tag(reader->header, lexer, reader->game);
        lexer->is_chapter = reader->game->is_chapter;
    } else {
        is_kept = game_add_comment(reader->game, ROOT_NODE, lexer->text, &lexer->fault) ||
                  !reader->has_tags;
    }
    if (!is_kept) {
        pgn_note_error(reader->report, token->line, &lexer->fault);
    }
}

HeaderEnd pgn_read_header(PgnHeader *header, PgnLexer *lexer, bool has_token, Game *game,
                          PgnReport *report) {
    HeaderReader reader = {header, lexer, game, report};
    const Token *token = &lexer->token;
    HeaderEnd end = HEADER_AT_TOKEN;
    header->typed_fen_line = 0;
    lexer->is_chapter = false;
    for (; has_token || (end = read_titles(&reader)) == HEADER_AT_TOKEN; has_token = false) {
        if (!has_token) {
            pgn_lex(lexer);
        }
        if (token_is_tag(token) ? reader.has_tags && repeats_header(game, token)
                                : token->kind != TOKEN_COMMENT) {
            break;
        }
        take_token(&reader);
    }
    if (end == HEADER_AT_TOKEN && token->kind == TOKEN_END && !reader.has_tags &&
        !header->typed_fen_line) {
        return HEADER_NO_GAME;
    }
    set_up(header, game, report);
    return end;
}
