// Tells moves from prose in games that people have typed. pgn_scanner.c classifies the words of the
// lines ahead without consuming them, and pgn_prose.c and pgn_header.c decide from that.
#pragma once

#include "core/rules.h"
#include "game/pgn_lexer.h"
#include "notation/letters.h"

enum { MAX_TYPED_LINE = 2048 };

// A copy of a line, up to any tag or brace.
typedef struct TypedLine {
    char text[MAX_TYPED_LINE + 1];
    bool is_cut; // it is longer than this, and ends between two words if it can
} TypedLine;

typedef enum LexemeKind {
    LEX_END,
    LEX_NUMBER,
    LEX_MOVE, // by its shape, legal or not
    LEX_RESULT,
    LEX_MARK,  // punctuation, or a remark such as "e.p."
    LEX_WORD,  // of a language, and no mistyped move
    LEX_OTHER, // such as "Nc", "to" or "e33"
} LexemeKind;

// A word of typed text, classified by its shape alone. Unlike a Token, it consumes no input.
typedef struct Lexeme {
    LexemeKind kind;
    Word word;
    int number;
    bool has_dot; // or another mark of a move number
    bool has_ellipsis;
    int depth; // of the brackets around it
} Lexeme;

// Cuts a string into lexemes.
typedef struct Scanner {
    const char *rest;
    int depth;
} Scanner;

// Consecutive moves in text, with the numbers and marks among them.
typedef struct MoveSequence {
    int moves;
    int legal; // how many are legal in a row from the first, up to a dozen
    bool has_mate_sign;
    Lexeme after;
    Position reached; // by the legal ones
} MoveSequence;

// Moves that stand inside a sentence, and may be played or only talked about.
typedef struct InlineMoves {
    Lexeme lexeme;       // the first of them, a number or a move
    Lexeme before;       // what precedes that
    bool is_conditional; // they follow "if" or the like
    bool is_in_heading;
} InlineMoves;

// The next line that holds moves, if it comes within a paragraph or two and before any other game.
typedef struct NextMoves {
    bool is_known;
    TypedLine line;
    Lexeme first;   // its number or its move, or LEX_END
    bool meets_tag; // a tag comes before any moves
} NextMoves;

// Copies the line that begins `ahead` places on.
void typed_line_peek(PgnSource *source, size_t ahead, TypedLine *line);

// Finds the next line of moves, unless `next_moves` has it already. On a pipe this may wait for
// input.
const NextMoves *peek_next_moves(PgnSource *source, NextMoves *next_moves);

Lexeme scanner_next(Scanner *scanner);

// The next lexeme that is not a mark, within a short distance.
Lexeme scanner_peek(Scanner scanner);

// The moves at the start of `text`, tried from `position`.
MoveSequence scan_moves(const char *text, const Position *position, Letters letters);

// The same without a position, so that no move counts as legal.
static inline MoveSequence scan_move_shapes(const char *text) {
    return scan_moves(text, NULL, (Letters){0});
}

// Whether a lexeme is the move number of `position`.
bool is_number_of(Lexeme lexeme, const Position *position);

// Whether a lexeme looks like a mistyped move, as "Qxa" and "e33" do.
bool is_mistyped_move(Lexeme lexeme);

// "is" in "2. Bxb5 is forced": the moves before it are talked about, and perhaps not played.
bool is_verb(Lexeme lexeme);

// "if", or "better" before "was": the moves after it are not played.
bool is_condition(Lexeme lexeme, Lexeme next);

// "resigns", "wins" and the like.
bool tells_game_end(Lexeme lexeme);

// "and" or "then", which may stand between two moves.
bool joins_moves(Lexeme lexeme);

// "White:" or "Black:".
bool names_side(Lexeme lexeme);

static inline bool is_label(Lexeme lexeme) {
    return lexeme.word.length > 0 && lexeme.word.text[lexeme.word.length - 1] == ':';
}

// The number of lexemes before the first move, result or move number. It is 0 if none of them is a
// word, or if the first looks like a mistyped move.
int text_leading_words(const char *text);

// Whether words, outside brackets, follow the moves.
static inline bool is_followed_by_words(const MoveSequence *seq) {
    return seq->after.depth == 0 && text_leading_words(seq->after.word.text) > 0;
}

// "Game 2" or "Anna - Bob", as against a sentence.
bool text_is_heading(const char *text);

// Whether it holds a numbered move that could come at or after `position`.
bool text_has_number(const char *text, const Position *position);

// "-----" or "* * *".
bool text_is_rule(const char *text);

// What follows "Variant:" at the start of the text, or NULL.
const char *text_variant_label(const char *text);

// Whether a FEN is just a diagram of `position`, rather than the start of a game that the next line
// of moves plays.
bool fen_is_diagram(Word fen, const Position *position, const Position *usual_start,
                    const NextMoves *next_moves);

// What the reader knows at the next token. pgn_read_prose sets the last three fields itself.
typedef struct ProseContext {
    const Position *position;
    const Position *usual_start; // of a game that might begin here
    Letters letters;
    bool is_formal;  // it has an Event tag, so a semicolon begins a comment
    bool has_failed; // so only the end of the game is looked for
    bool has_tags;
    bool has_numbers;
    bool is_in_variation;
    bool follows_number;
    bool follows_paragraph;
    bool follows_heading;
    bool is_in_long_line;
    bool has_separators; // a semicolon has been used between moves
} ProseContext;

typedef enum ProseKind {
    PROSE_NONE,      // a token is next
    PROSE_SEPARATOR, // a semicolon, or a label such as "White:", has been skipped
    PROSE_REMARK,    // beside moves; it is now the lexer's token, as a comment
    PROSE_PARAGRAPH, // the same for a line of its own, which may be the next game's title
    PROSE_NEXT_GAME, // nothing is consumed, and the game has ended
} ProseKind;

// Text that is taken for a comment may have been meant as moves. A Doubt says what could still show
// that it was not. One that remains at the end of the game becomes a warning.
typedef enum Doubt {
    DOUBT_NONE,
    DOUBT_OF_MOVE,  // one legal move is left out, which is right if the game goes on
    DOUBT_OF_MOVES, // several, which is right if a later number fits
    DOUBT_LASTING,  // nothing can clear it
} Doubt;

typedef struct Prose {
    ProseKind kind;
    Doubt doubt;
} Prose;

// Consumes any prose before the next token. `warning` gets the message for any doubt.
Prose pgn_read_prose(PgnLexer *lexer, ProseContext *context, Error *warning);
