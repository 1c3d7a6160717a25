#pragma once

#include <glib.h>
#include <stdio.h>

#include "base/error.h"

// For `return FAIL_WITH(...)`: moves GLib's error into ours, and is false.
#define FAIL_WITH(error, cause) (error_take(error, cause), false)

void error_take(Error *error, GError *cause);

// Prints a message about a file on standard error.
void file_report(const char *path, const char *message);

// Replaces the file in one step, so that a failure leaves what was there before.
bool file_save(const char *path, const char *text, Error *error);

// Fails if iconv does not know the encoding. NULL is allowed.
bool file_check_encoding(const char *encoding, Error *error);

// Opens a file, or standard input for "-". With NULL for `encoding`, bytes pass as they are.
GIOChannel *file_open_channel(const char *path, const char *encoding, Error *error);

typedef enum LineStatus { LINE_READ, LINE_TOO_LONG, LINE_END } LineStatus;

// Reads a line of at most MAX_INPUT_LINE bytes, without its break. A longer one is passed over.
LineStatus file_read_line(FILE *in, GString *line);
