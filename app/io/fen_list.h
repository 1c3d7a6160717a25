// Files with a FEN or EPD on each line.
#pragma once

#include "core/rules.h"

// Whether a line is to be passed over. Like the next, it takes what a LineVisitor is given.
static inline bool fen_list_is_comment(const char *line) {
    return line[0] == '#';
}

// As fen_read, but it tells a title for what it is.
bool fen_list_read(const Rules *rules, const char *line, Position *position, Error *error);
