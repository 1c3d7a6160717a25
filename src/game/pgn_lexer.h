// Cuts PGN text into tokens. Beyond the standard's import format, it accepts what word processors,
// forums and mail programs make of a game.
#pragma once

#include "base/words.h"
#include "core/limits.h"
#include "core/outcome.h"
#include "game/pgn_source.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_TAG,
    TOKEN_BAD_TAG,
    TOKEN_COMMENT,
    TOKEN_NUMBER,
    TOKEN_MOVE,   // any other word
    TOKEN_REMARK, // such as "e.p.", which adds nothing to its move
    TOKEN_NAG,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_RESULT,
    TOKEN_BAD,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    long line;
    int line_breaks; // before it: 0, 1, or 2 for more
    Word word;       // a move, a comment or a tag's value, until the next token is read
    Word name;       // of a tag
    int number;      // a move number, a NAG or a Result
    bool has_ellipsis;
} Token;

typedef struct PgnLexer {
    PgnSource source;
    Token token;
    Error fault;     // of a bad token
    bool is_chapter; // as the game is, so far
    char name[MAX_TAG + 1];
    char text[MAX_COMMENT + 1];
} PgnLexer;

static inline bool token_is_tag(const Token *token) {
    return token->kind == TOKEN_TAG || token->kind == TOKEN_BAD_TAG;
}

// Skips what means nothing: white space, loose dots, separators between moves, a mail's quoting,
// and lines escaped with %.
void pgn_skip_filler(PgnLexer *lexer);

// Reads the token after the filler into `lexer->token`. A tree of moves has no null move, so in a
// variation one is read, with the rest of the variation, as a comment.
void pgn_lex_at(PgnLexer *lexer, bool is_in_variation);

// Skips the filler and reads a token, outside variations.
void pgn_lex(PgnLexer *lexer);

// Makes a comment of the next bytes, which have been peeked at and hold no line break.
void pgn_take_comment(PgnLexer *lexer, size_t count);

// Whether a comment follows on this line.
bool pgn_comment_follows(PgnLexer *lexer);

// Reads a result as PGN or a person writes it.
bool pgn_read_result(Word word, Result *result);

// Whether a tag begins here, as against other text in brackets.
bool pgn_is_at_tag(PgnSource *source);

// The same `ahead` places on, where only a tag with its quote counts.
bool pgn_tag_at(PgnSource *source, size_t ahead);
