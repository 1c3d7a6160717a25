// Files with a FEN or EPD on each line.
#pragma once

#include "core/rules.h"

// Whether a line is to be skipped. In both functions, `line` begins at its first word.
static inline bool fen_list_is_comment(const char *line) {
    return line[0] == '#';
}

// As fen_read, with a clearer error for a line that is only a title.
bool fen_list_read(const Rules *rules, const char *line, Position *position, Error *error);
