// Reads the games of a PGN stream one at a time, in memory that does not grow with the stream.
#pragma once

#include "core/rules.h"
#include "game/game.h"
#include "game/pgn_source.h"
#include "notation/letters.h"

typedef struct PgnReader PgnReader;

// What a game without a Variant tag, or without a FEN tag, is taken to be. Either may be NULL.
typedef struct PgnDefaults {
    const Rules *rules;
    const Position *start; // for games of its own variant
    Language language;     // of the piece letters
} PgnDefaults;

typedef enum PgnStatus {
    PGN_GAME,
    PGN_BAD_MOVES,  // the game holds its tags, and its moves up to the error
    PGN_BAD_TAGS,   // the game has no position
    PGN_FINISHED,   // no game is left
    PGN_UNREADABLE, // the stream itself failed, and nothing more can be read
} PgnStatus;

// Returns NULL when memory runs out.
PgnReader *pgn_reader_new(PgnRead *read, void *context, PgnDefaults defaults);

void pgn_reader_free(PgnReader *reader);

// Reads the next game. An error names the game, the line and the move; reading may go on after it.
PgnStatus pgn_read_game(PgnReader *reader, Game *game, Error *error);

// Reads on to game `number`, which must be there and be good. Bad games before it do no harm.
bool pgn_read_numbered_game(PgnReader *reader, long number, Game *game, Error *error);

// The number of the game last read, from 1.
long pgn_game_number(const PgnReader *reader);

// What is doubtful in the game last read or, after PGN_FINISHED, in the text after it; or NULL.
const char *pgn_warning(const PgnReader *reader);

// Whether the text ends in the game last read without a result, though the game before it had one,
// and this one has a Result tag or no moves.
bool pgn_seems_cut_short(const PgnReader *reader, const Game *game);

// Text in memory, which need not end with a NUL.
typedef struct TextSpan {
    const char *next;
    const char *end;
} TextSpan;

#define SPAN_OF_STRING(text) ((TextSpan){text, strchr(text, 0)})

// A PgnRead over memory. `context` points to a TextSpan, which it advances.
bool pgn_read_span(void *context, char *buffer, size_t capacity, size_t *count, Error *error);
