// A stream of PGN text, with a little lookahead and a count of lines.
#pragma once

#include <stddef.h>

#include "base/error.h"

// Reads up to `capacity` bytes. A count of 0 ends the input.
typedef bool PgnRead(void *context, char *buffer, size_t capacity, size_t *count, Error *error);

enum { PGN_END = -1, PGN_BUFFER_SIZE = 1 << 16 };

// It starts zeroed, but for `read`, `context`, `line` and `line_breaks`.
typedef struct PgnSource {
    PgnRead *read;
    void *context;
    size_t next;
    size_t end;
    bool is_exhausted;
    bool has_failed; // then `failure` says why the input ended
    Error failure;
    long line;
    long prose_until; // the lines ahead, up to this one, are known to hold no moves
    int line_breaks;  // since the last thing that was not blank: 0, 1, or 2 for more
    char buffer[PGN_BUFFER_SIZE + 1];
} PgnSource;

// The slow path of pgn_peek.
int pgn_source_refill(PgnSource *source, size_t ahead);

// The byte `ahead` places on, or PGN_END. `ahead` must be less than half the buffer.
static inline int pgn_peek(PgnSource *source, size_t ahead) {
    return source->next + ahead < source->end ? (unsigned char)source->buffer[source->next + ahead]
                                              : pgn_source_refill(source, ahead);
}

// The buffered bytes, which end with a NUL and hold no other. They move at the next peek.
static inline const char *pgn_ahead(const PgnSource *source) {
    return source->buffer + source->next;
}

// Consumes bytes that have been peeked at, and hold no line break.
static inline void pgn_advance(PgnSource *source, size_t count) {
    source->next += count;
    source->line_breaks = 0;
}

static inline bool pgn_ends_line(int c) {
    return c == '\n' || c == '\r' || c == PGN_END;
}

static inline bool pgn_looks_at(PgnSource *source, size_t ahead, const char *text) {
    for (; *text; text++, ahead++) {
        if (pgn_peek(source, ahead) != (unsigned char)*text) {
            return false;
        }
    }
    return true;
}

size_t pgn_rare_blank_at(PgnSource *source, size_t ahead);

// The length of the blank `ahead` places on, or 0. A line break is no blank here.
static inline size_t pgn_blank_at(PgnSource *source, size_t ahead) {
    int c = pgn_peek(source, ahead);
    return c >= ' ' && c < 0x80 ? c == ' ' : pgn_rare_blank_at(source, ahead);
}

// Skips blanks and line breaks: LF, CRLF or CR. Returns whether there were any.
bool pgn_skip_space(PgnSource *source);

// Skips the rest of the line, but not its break.
void pgn_skip_line(PgnSource *source);
