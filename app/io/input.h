// A file or standard input, as a stream of text: decompressed, and then converted to UTF-8.
#pragma once

#include <glib.h>

#include "base/error.h"
#include "base/stop.h"
#include "io/lines.h"

typedef struct InputStream InputStream;

typedef struct Input {
    InputStream *stream;
    const Stop *stop; // unless NULL, it ends the wait for more with an error
} Input;

// Fails if iconv does not know the encoding. NULL is allowed.
bool input_check_encoding(const char *encoding, Error *error);

// Opens a path, or standard input for "-". With NULL for `encoding`, bytes pass as they are.
bool input_open(Input *input, const char *path, const char *encoding, Error *error);

enum { NO_COMPRESSION = -1 };

// Opens bytes that a function gives. `compression` indexes COMPRESSIONS. Only that one layer is
// removed, which bounds the work.
bool input_open_feed(Input *input, InputFeed *feed, void *context, int compression,
                     const char *encoding, Error *error);

// How much of a file has been read, or -1 if its size is unknown.
int input_percent_read(const Input *input);

void input_close(Input *input);

// Reads up to `capacity` bytes, at least 4, from an Input. A count of 0 is its end.
bool input_read(void *input, char *buffer, size_t capacity, size_t *count, Error *error);

// "zstd", "gzip", "bzip2" and "xz". It ends with NULL.
extern const char *const COMPRESSIONS[];

// Decompresses at most `capacity` bytes from memory, and returns their number, or -1 for damaged
// data. `compression` indexes COMPRESSIONS. Only that one layer is removed, which bounds the work.
ssize_t input_decompress(int compression, void *packed, size_t size, void *plain, size_t capacity);
