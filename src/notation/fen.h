// FEN for every variant. docs/formats.md describes the fields.
#pragma once

#include "base/words.h"
#include "core/rules.h"

typedef struct Fen {
    char text[320];
} Fen;

// Reads and validates a FEN or EPD line. With NULL for `rules`, the number of ranks picks them.
bool fen_read(const Rules *rules, const char *text, Position *position, Error *error);

Fen fen_write(const Position *position);

// The variant's usual start position.
Position fen_start_position(const Rules *rules);

// As fen_read, but a NULL `text` is the usual start: of the default variant if `rules` is NULL too.
bool fen_read_or_usual(const Rules *rules, const char *text, Position *position, Error *error);

bool fen_is_usual_start(const Position *position);

enum { MAX_WRAPPED_FEN = 1024 };

// Returns the FEN that `text` holds, without its label, quotes or address. `buffer` may hold it.
const char *fen_unwrap(const char *text, char buffer[MAX_WRAPPED_FEN]);

// The first FEN in a line, right or wrong, from its first word to its last field or EPD operation.
// It is empty if there is none.
Word fen_find(const char *line);
