#include "game/pgn_source.h"

#include "base/words.h"

static void read_more(PgnSource *source) {
    char *start = source->buffer + source->end;
    size_t count = 0;
    source->has_failed = !source->read(source->context, start, PGN_BUFFER_SIZE - source->end,
                                       &count, &source->failure);
    const char *nul = memchr(start, '\0', count);
    if (nul) {
        count = (size_t)(nul - start);
        source->has_failed = true;
        error_set(&source->failure, NUL_IN_TEXT);
    }
    source->end += count;
    source->is_exhausted = source->has_failed || count == 0;
}

int pgn_source_refill(PgnSource *source, size_t ahead) {
    if (source->is_exhausted) {
        return PGN_END;
    }
    source->end -= source->next;
    memmove(source->buffer, pgn_ahead(source), source->end);
    source->next = 0;
    while (ahead >= source->end && !source->is_exhausted) {
        read_more(source);
    }
    source->buffer[source->end] = '\0';
    return ahead < source->end ? (unsigned char)source->buffer[ahead] : PGN_END;
}

size_t pgn_rare_blank_at(PgnSource *source, size_t ahead) {
    if (pgn_ends_line(pgn_peek(source, ahead))) {
        return 0;
    }
    pgn_peek(source, ahead + 2);
    return (size_t)blank_length(pgn_ahead(source) + ahead);
}

bool pgn_skip_space(PgnSource *source) {
    for (bool skipped = false;; skipped = true) {
        int c = pgn_peek(source, 0);
        size_t length = pgn_blank_at(source, 0);
        if (c == '\n' || c == '\r') {
            length = pgn_looks_at(source, 0, "\r\n") ? 2 : 1;
            source->line++;
            source->line_breaks += source->line_breaks < 2;
        }
        if (length == 0) {
            return skipped;
        }
        source->next += length;
    }
}

void pgn_skip_line(PgnSource *source) {
    while (!pgn_ends_line(pgn_peek(source, 0))) {
        pgn_advance(source, 1);
    }
}
