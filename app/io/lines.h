// Reads lines that end with LF, CRLF or CR, in bounded memory.
#pragma once

#include "base/text.h"

// Reads up to `capacity` bytes, and waits for at least one. A count of 0 is the end.
typedef bool InputFeed(void *context, char *buffer, size_t capacity, size_t *count, Error *error);

enum { LINE_BUFFER_SIZE = 1 << 16 };

// A zeroed one reads standard input, as it arrives. Its owner frees `line.chars`.
typedef struct LineReader {
    InputFeed *feed;
    void *context;
    TextBuffer line; // the latest, without its break
    bool has_met_nul;

    size_t next;
    size_t end;
    bool has_ended;      // a terminal says so only once
    bool follows_return; // so that a line feed belongs to the last line
    bool is_in_long_line;
    char buffer[LINE_BUFFER_SIZE + 1];
} LineReader;

// After LINE_TOO_LONG reading may go on, with the next line. It and LINE_FAILED set the error.
typedef enum LineStatus { LINE_READ, LINE_TOO_LONG, LINE_FAILED, LINE_END } LineStatus;

// Reads a line of at most MAX_INPUT_LINE bytes. NULs become spaces.
LineStatus lines_next(LineReader *reader, Error *error);
