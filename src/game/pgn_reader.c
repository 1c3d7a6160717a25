// The PGN reader. A game is a header (pgn_header.c) and movetext, whose tokens (pgn_lexer.c) are
// applied to a stack of open variations. It also reads games that people have typed among ordinary
// sentences: before each token, pgn_prose.c may turn some text into a comment.
//
// Invariants:
// - Memory is bounded: one game, one comment and a short look-ahead.
// - Only a game's first error is kept. Its remaining tokens are still read, to find where the next
//   game begins, so a bad game never costs a good one.
// - A game ends at its result, at a tag, or where the move numbers start again.
#include "game/pgn_reader.h"

#include <stdlib.h>

#include "game/pgn_header.h"
#include "game/pgn_lexer.h"
#include "game/pgn_prose.h"
#include "notation/fen.h"
#include "notation/move_pattern.h"
#include "notation/move_reader.h"
#include "rules/variants.h"

// The main line, or a variation that is still open.
typedef struct PgnLine {
    NodeId node;
    bool has_move;
    Numbering numbering;
    Position position;
    Position before_move;
} PgnLine;

// Builds the game tree from the tokens of the movetext.
typedef struct PgnMovetext {
    Game *game;
    Letters letters;
    bool is_variant_assumed; // for want of a tag
    bool has_series_numbers; // "2." has come before the second move of a game without series
    TextId preface;          // a comment that waits for a variation's first move
    int depth;
    PgnLine lines[MAX_NESTING + 1];
} PgnMovetext;

static void movetext_start(PgnMovetext *movetext, Game *game, Language language,
                           bool is_variant_assumed) {
    movetext->is_variant_assumed = is_variant_assumed;
    movetext->game = game;
    movetext->letters = (Letters){language};
    movetext->preface = NO_TEXT;
    movetext->has_series_numbers = false;
    movetext->depth = 0;
    movetext->lines[0] = (PgnLine){.node = ROOT_NODE, .position = game->main_line.start};
}

// Adds a comment at the place that has been reached.
static bool movetext_comment(PgnMovetext *movetext, char *comment, Error *error) {
    const PgnLine *line = &movetext->lines[movetext->depth];
    return movetext->depth > 0 && !line->has_move
               ? game_append_text(movetext->game, &movetext->preface, word_of(comment), error)
               : game_add_comment(movetext->game, line->node, comment, error);
}

// Adds a hint to the error if a game without a Variant tag seems to be of another variant. It
// returns false.
static bool suggest_variant(const PgnMovetext *movetext, const PgnLine *line, Word word,
                            Error *error) {
    const Position *position = &line->position;
    const Rules *rules = position->rules;
    MovePattern pattern;
    if (!movetext->is_variant_assumed ||
        !move_pattern_read(word, rules->size, position->side, &(Letters){0}, &pattern)) {
        return false;
    }
    Error cause = *error;
    bool has_pair_of_moves = line->numbering.series == 1 && position->number == 2;
    if (movetext->has_series_numbers) {
        error_set(error,
                  "%s; the game has no Variant tag and is numbered in series, so choose italian, "
                  "scottish or tremendous (--variant)",
                  cause.message);
    } else if (rules->has_series ? has_pair_of_moves && rules->has_castling
                                 : refusal_suggests_chess(position, &pattern)) {
        error_set(error,
                  "%s; the game has no Variant tag, so it is probably ordinary chess, which "
                  "Tremolo does not play",
                  cause.message);
    }
    return false;
}

static bool take_number(PgnMovetext *movetext, PgnLine *line, int number, Error *error) {
    const Position *position = &line->position;
    movetext->has_series_numbers |= !position->rules->has_series && number == 2 &&
                                    position->number == 1 && position->side == BLACK;
    return numbering_take_number(&line->numbering, position, number, error);
}

static bool take_move(PgnMovetext *movetext, PgnLine *line, Word word, Error *error) {
    if (!numbering_take_move(&line->numbering, &line->position, word, error)) {
        return suggest_variant(movetext, line, word, error);
    }
    Move move;
    if (!move_read_in(&line->position, word, &movetext->letters, &move, error) ||
        !game_add_move(movetext->game, line->node, move, &line->node, error)) {
        suggest_variant(movetext, line, word, error);
        return numbering_locate(&line->position, word, error);
    }
    movetext->game->nodes[line->node].preface = movetext->preface;
    movetext->preface = NO_TEXT;
    line->has_move = true;
    line->before_move = line->position;
    line->position.rules->play(&line->position, move);
    return true;
}

static bool take_nag(GameNode *node, int nag, Error *error) {
    if (node->nag_count == MAX_NAGS) {
        return FAIL(error, "a move has at most %d NAGs", MAX_NAGS);
    }
    node->nags[node->nag_count++] = (uint8_t)nag;
    return true;
}

static bool open_variation(PgnMovetext *movetext, const PgnLine *line, Error *error) {
    if (!line->has_move) {
        return FAIL(error, "a variation must follow the move that it replaces");
    }
    if (movetext->depth == MAX_NESTING) {
        return FAIL(error, "variations are nested more than %d deep", MAX_NESTING);
    }
    movetext->lines[++movetext->depth] =
        (PgnLine){.node = movetext->game->nodes[line->node].parent, .position = line->before_move};
    return true;
}

// The comment of a variation without moves goes to the move before it.
static bool close_variation(PgnMovetext *movetext, PgnLexer *lexer) {
    if (movetext->depth == 0) {
        return FAIL(&lexer->fault, "a ) closes no variation");
    }
    NodeId node = movetext->lines[--movetext->depth].node;
    const char *preface = game_text(movetext->game, movetext->preface);
    *(char *)mempcpy(lexer->text, preface, strnlen(preface, MAX_COMMENT)) = '\0';
    movetext->preface = NO_TEXT;
    return game_add_comment(movetext->game, node, lexer->text, &lexer->fault);
}

// Applies the lexer's token. On failure the lexer's `fault` has the cause.
static bool movetext_take(PgnMovetext *movetext, PgnLexer *lexer) {
    const Token *token = &lexer->token;
    Game *game = movetext->game;
    PgnLine *line = &movetext->lines[movetext->depth];
    bool opens_variation = movetext->depth > 0 && !line->has_move;
    switch (token->kind) {
    case TOKEN_MOVE:
        return take_move(movetext, line, token->word, &lexer->fault);
    case TOKEN_NUMBER:
        return take_number(movetext, line, token->number, &lexer->fault);
    case TOKEN_COMMENT:
        return movetext_comment(movetext, lexer->text, &lexer->fault);
    case TOKEN_NAG:
        return opens_variation || take_nag(&game->nodes[line->node], token->number, &lexer->fault);
    case TOKEN_OPEN:
        return open_variation(movetext, line, &lexer->fault);
    case TOKEN_CLOSE:
        return close_variation(movetext, lexer);
    default:
        return token->kind != TOKEN_BAD;
    }
}

// Lines of prose after moves. They are a comment if the game goes on, and otherwise the next game's
// title.
typedef struct Paragraph {
    size_t length; // past MAX_COMMENT, the text is not kept
    char text[MAX_COMMENT + 2];
} Paragraph;

// How far a game's movetext has been read.
typedef struct MovetextProgress {
    ProseContext prose;
    long open_brackets;
    long last_line;
    int last_number;
    bool may_have_ended;
    Doubt doubt; // of moves that were taken for a comment
    long doubt_line;
    Error doubt_warning;
} MovetextProgress;

struct PgnReader {
    bool has_token;   // the last game ended at a token that belongs to this one
    long last_closed; // the number of the last game that ended with its result, or 0
    PgnReport report;
    PgnHeader header;
    PgnMovetext movetext;
    PgnLexer lexer;
    Paragraph paragraph;
};

PgnReader *pgn_reader_new(PgnRead *read, void *context, PgnDefaults defaults) {
    PgnReader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->header.defaults = defaults;
        reader->header.usual_start = fen_start_position(VARIANTS[0]);
        reader->lexer.source = (PgnSource){read, context, .line = 1, .line_breaks = 2};
    }
    return reader;
}

void pgn_reader_free(PgnReader *reader) {
    free(reader);
}

long pgn_game_number(const PgnReader *reader) {
    return reader->report.game_number;
}

const char *pgn_warning(const PgnReader *reader) {
    return reader->report.warning.message[0] ? reader->report.warning.message : NULL;
}

bool pgn_seems_cut_short(const PgnReader *reader, const Game *game) {
    return reader->lexer.token.kind == TOKEN_END && reader->last_closed > 0 &&
           reader->last_closed + 1 == reader->report.game_number &&
           (game_tag(game, "Result") || game->main_line.count == 0);
}

static const Position *current_position(const PgnReader *reader) {
    return &reader->movetext.lines[reader->movetext.depth].position;
}

// Without tags or a result between them, only its numbering shows that a new game begins. Some
// write "1." before Black's first move too.
static bool restarts_numbering(const PgnReader *reader, const MovetextProgress *progress) {
    const Token *token = &reader->lexer.token;
    const ProseContext *prose = &progress->prose;
    if (token->kind != TOKEN_NUMBER || token->has_ellipsis) {
        return false;
    }
    const History *line = &reader->movetext.game->main_line;
    bool has_passed_it = line->count > 0 && line->position.number > token->number;
    bool is_first_of_start =
        token->number == prose->usual_start->number && has_passed_it && !prose->has_tags;
    int line_breaks = prose->follows_paragraph ? 2 : token->line_breaks;
    if (token->number != 1 && !(is_first_of_start && line_breaks > 0)) {
        return false;
    }
    if (progress->may_have_ended) {
        return line_breaks > 0;
    }
    if (progress->open_brackets > 0) {
        return line_breaks > 1 && progress->last_number > 0;
    }
    if (has_passed_it && !prose->is_formal) {
        return line_breaks > 0 || progress->last_number > 0;
    }
    return progress->last_number > 0 && line_breaks > (progress->last_number == 1 ? 1 : 0);
}

static void declare_result(PgnReader *reader, Game *game, Result written) {
    const char *tag = game_tag(game, "Result");
    Result tagged = RESULT_NONE;
    bool is_tagged = tag && pgn_read_result(word_of(tag), &tagged);
    game->declared = tagged != RESULT_NONE ? tagged : written;
    if (is_tagged && tagged != written) {
        pgn_note_warning(&reader->report, 0,
                         "the Result tag says %s, but the moves end with %s; %s is kept",
                         result_text(tagged), result_text(written), result_text(game->declared));
    }
}

// A player may resign inside a series, but more often a move has been left out. And FICS gives a
// stalemate to the side with fewer pieces, so its results can differ from the board's.
static void check_result(PgnReader *reader, const Game *game) {
    const Position *end = &game->main_line.position;
    Outcome outcome;
    if (game->declared == RESULT_NONE || !end->rules->outcome(end, &outcome, &(Error){""})) {
        return;
    }
    if (outcome.result != RESULT_NONE && outcome.result != game->declared) {
        pgn_note_warning(&reader->report, 0, "the record says %s, but by these rules it is %s (%s)",
                         result_text(game->declared), result_text(outcome.result),
                         reason_name(outcome.reason));
    } else if (game->declared != RESULT_DRAW && end->played > 0) {
        pgn_note_warning(&reader->report, 0,
                         "the game is won, but series %d ends after %d of its %d moves",
                         end->number, end->played, end->number);
    }
}

static void finish_at_result(PgnReader *reader, Game *game) {
    PgnLexer *lexer = &reader->lexer;
    declare_result(reader, game, (Result)lexer->token.number);
    reader->last_closed = reader->report.game_number;
    while (pgn_comment_follows(lexer)) {
        pgn_lex(lexer);
        if (lexer->token.kind != TOKEN_COMMENT ||
            !game_add_comment(game, game->end, lexer->text, &lexer->fault)) {
            pgn_note_error(&reader->report, lexer->token.line, &lexer->fault);
        }
    }
    reader->has_token = false;
}

static void add_to_paragraph(Paragraph *paragraph, Word words) {
    size_t start = paragraph->length > 0 ? paragraph->length + 1 : 0;
    if (start + (size_t)words.length <= MAX_COMMENT) {
        paragraph->text[paragraph->length] = ' ';
        *(char *)mempcpy(paragraph->text + start, words.text, (size_t)words.length) = '\0';
    }
    paragraph->length = start + (size_t)words.length;
}

static void take_paragraph(PgnReader *reader, long line) {
    Paragraph *paragraph = &reader->paragraph;
    Error cause;
    bool is_kept = paragraph->length <= MAX_COMMENT
                       ? movetext_comment(&reader->movetext, paragraph->text, &cause)
                       : FAIL(&cause, "a comment is longer than %d MB", MAX_COMMENT >> 20);
    if (!is_kept) {
        pgn_note_error(&reader->report, line, &cause);
    }
    paragraph->length = 0;
}

// Drops a doubt once a later move or number shows that the moves in a comment were not meant to be
// played.
static void settle_doubt(const PgnReader *reader, MovetextProgress *progress) {
    const Token *token = &reader->lexer.token;
    bool is_settled = token->kind == TOKEN_NUMBER
                          ? token->number == current_position(reader)->number
                          : token->kind == TOKEN_MOVE && progress->doubt == DOUBT_OF_MOVE;
    if (is_settled && progress->open_brackets == 0) {
        progress->doubt = DOUBT_NONE;
    }
}

static void take_token(PgnReader *reader, MovetextProgress *progress) {
    PgnLexer *lexer = &reader->lexer;
    const Token *token = &lexer->token;
    if (progress->doubt != DOUBT_NONE) {
        settle_doubt(reader, progress);
    }
    if (!reader->report.has_failed && !movetext_take(&reader->movetext, lexer)) {
        pgn_note_error(&reader->report, token->line, &lexer->fault);
    }
    progress->open_brackets += (token->kind == TOKEN_OPEN) - (token->kind == TOKEN_CLOSE);
    progress->last_number = token->kind == TOKEN_NUMBER ? token->number : progress->last_number;
    progress->last_line = token->line;
    progress->may_have_ended = token->kind == TOKEN_RESULT || token->kind == TOKEN_BAD;
    ProseContext *prose = &progress->prose;
    prose->position = current_position(reader);
    prose->letters = reader->movetext.letters;
    prose->has_failed = reader->report.has_failed;
    prose->has_numbers = progress->last_number > 0;
    prose->is_in_variation = progress->open_brackets > 0;
    prose->follows_number = token->kind == TOKEN_NUMBER;
    prose->follows_paragraph = prose->follows_heading = false;
}

// Reads the next token, for which a remark counts as a comment. False if the next game begins
// first.
static bool read_token(PgnReader *reader, MovetextProgress *progress) {
    PgnLexer *lexer = &reader->lexer;
    for (;;) {
        Error warning;
        Prose prose = pgn_read_prose(lexer, &progress->prose, &warning);
        if (prose.doubt == DOUBT_LASTING) {
            pgn_note_warning(&reader->report, lexer->source.line, "%s", warning.message);
        } else if (prose.doubt > progress->doubt) {
            progress->doubt = prose.doubt;
            progress->doubt_line = lexer->source.line;
            progress->doubt_warning = warning;
        }
        if (prose.kind == PROSE_PARAGRAPH) {
            add_to_paragraph(&reader->paragraph, lexer->token.word);
            progress->prose.follows_paragraph = true;
        } else if (prose.kind == PROSE_NONE) {
            pgn_lex_at(lexer, progress->prose.is_in_variation);
            return true;
        } else if (prose.kind != PROSE_SEPARATOR) {
            return prose.kind == PROSE_REMARK;
        }
    }
}

// Some programs end a variation with a result too, so one inside brackets ends the game only if
// the next one begins.
static void read_movetext(PgnReader *reader, Game *game) {
    PgnLexer *lexer = &reader->lexer;
    const Token *token = &lexer->token;
    movetext_start(&reader->movetext, game, reader->header.defaults.language,
                   !pgn_names_variant(game));
    MovetextProgress progress = {.prose = {.usual_start = pgn_untagged_start(&reader->header),
                                           .is_formal = game_tag(game, "Event") != NULL,
                                           .has_tags = game->tag_count > 0}};
    reader->paragraph.length = 0;
    while (reader->has_token && token->kind != TOKEN_END && !token_is_tag(token) &&
           !restarts_numbering(reader, &progress)) {
        if (reader->paragraph.length > 0) {
            take_paragraph(reader, token->line);
        }
        if (progress.open_brackets <= 0 && token->kind == TOKEN_RESULT) {
            finish_at_result(reader, game);
        } else {
            take_token(reader, &progress);
            reader->has_token = read_token(reader, &progress);
        }
    }
    if (progress.open_brackets > 0) {
        error_set(&lexer->fault, "a variation is not closed with )");
        pgn_note_error(&reader->report, progress.last_line, &lexer->fault);
    }
    if (progress.doubt != DOUBT_NONE) {
        pgn_note_warning(&reader->report, progress.doubt_line, "%s",
                         progress.doubt_warning.message);
    }
}

PgnStatus pgn_read_game(PgnReader *reader, Game *game, Error *error) {
    const PgnSource *source = &reader->lexer.source;
    PgnReport *report = &reader->report;
    if (!game_start(game, &reader->header.usual_start, error)) {
        return PGN_UNREADABLE;
    }
    *report = (PgnReport){report->game_number + 1, .error = error};
    HeaderEnd end =
        pgn_read_header(&reader->header, &reader->lexer, reader->has_token, game, report);
    reader->has_token = end != HEADER_ALONE && end != HEADER_AT_JSON;
    report->game_number -= end == HEADER_NO_GAME || end == HEADER_AT_JSON;
    if (end == HEADER_AT_JSON) {
        error_set(error, "line %ld: this is JSON, not PGN; export the games as PGN", source->line);
        return PGN_UNREADABLE;
    }
    PgnStatus status = PGN_FINISHED;
    if (end != HEADER_NO_GAME) {
        bool has_position = !report->has_failed;
        read_movetext(reader, game);
        check_result(reader, game);
        reader->header.last_end =
            game->main_line.count > 0 ? game->main_line.position : (Position){0};
        status = !has_position ? PGN_BAD_TAGS : report->has_failed ? PGN_BAD_MOVES : PGN_GAME;
    }
    if (reader->lexer.token.kind == TOKEN_END && source->has_failed) {
        error_set(error, "line %ld: %s", source->line, source->failure.message);
        return PGN_UNREADABLE;
    }
    return status;
}

bool pgn_read_numbered_game(PgnReader *reader, long number, Game *game, Error *error) {
    for (;;) {
        PgnStatus status = pgn_read_game(reader, game, error);
        if (status == PGN_FINISHED) {
            return FAIL(error, "there is no game %ld", number);
        }
        if (status == PGN_UNREADABLE || reader->report.game_number == number) {
            return status == PGN_GAME;
        }
    }
}

bool pgn_read_span(void *context, char *buffer, size_t capacity, size_t *count, Error *error) {
    (void)error;
    TextSpan *span = context;
    *count = (size_t)min_int64((int64_t)capacity, span->end - span->next);
    memcpy(buffer, span->next, *count);
    span->next += *count;
    return true;
}
