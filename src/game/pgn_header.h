// Reads what comes before a game's moves: tag pairs and, in typed text, titles and a bare FEN.
#pragma once

#include "game/pgn_prose.h"
#include "game/pgn_reader.h"

// The error and the warnings of the game that is being read.
typedef struct PgnReport {
    long game_number;
    bool has_failed;
    Error *error;
    Error warning;
} PgnReport;

// Keeps the first error of a game. The rest of the game is then read only to find its end.
void pgn_note_error(PgnReport *report, long line, const Error *cause);

// Adds to the game's warnings. `line` may be 0.
void pgn_note_warning(PgnReport *report, long line, const char *format, ...) PRINTF_LIKE(3);

// The tags that change what the moves mean.
typedef enum SetupTag { SETUP_VARIANT, SETUP_FEN, SETUP_TEN_SERIES, SETUP_TAG_COUNT } SetupTag;

typedef struct PgnHeader {
    PgnDefaults defaults;
    Position usual_start; // of the last game's variant, kept because reading a FEN is slow
    Position last_end;    // of the game before, or zeroed
    long tag_lines[SETUP_TAG_COUNT];
    long typed_fen_line; // or 0
    char typed_fen[MAX_TYPED_LINE + 1];
} PgnHeader;

typedef enum HeaderEnd {
    HEADER_NO_GAME,
    HEADER_AT_TOKEN, // the lexer's token is the first after the header
    HEADER_ALONE,    // the game has no moves, and the next one's first token is not yet read
    HEADER_AT_JSON,
} HeaderEnd;

// Reads the header into a game that has just been started, and sets its start position. With
// `has_token` the lexer already holds the game's first token.
HeaderEnd pgn_read_header(PgnHeader *header, PgnLexer *lexer, bool has_token, Game *game,
                          PgnReport *report);

// Where a game without tags begins.
const Position *pgn_untagged_start(PgnHeader *header);

// Whether a game says which variant it is.
bool pgn_names_variant(const Game *game);
