// Reads lines that end with LF, CRLF or CR, in bounded memory.
#pragma once

#include "io/input.h"

typedef struct LineReader LineReader;

// After LINE_TOO_LONG reading may go on, with the next line. It and LINE_FAILED set the error.
typedef enum LineStatus { LINE_READ, LINE_TOO_LONG, LINE_FAILED, LINE_END } LineStatus;

// As input_open does, for commands: nothing is decompressed. NULL is an error.
LineReader *lines_open(const char *path, const char *encoding, Error *error);

void lines_close(LineReader *reader);

// Reads a line of at most MAX_INPUT_LINE bytes, without its break. NULs become spaces.
LineStatus lines_next(LineReader *reader, GString *line, Error *error);

// Whether more input, or its end, arrives within the time.
bool lines_arrive(const LineReader *reader, Microseconds timeout);

// `text` begins at the line's first word.
typedef bool LineVisitor(void *context, const char *text, long number, Error *error);

// Visits each line of a text file, which may be compressed, but the blank ones, up to the first
// failure, whose error names the line. `stop` may be NULL; when it is due, that is a failure too.
bool lines_visit(const char *path, const char *encoding, const Stop *stop, LineVisitor *visit,
                 void *context, Error *error);
