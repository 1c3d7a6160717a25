// Errors are values: a function that can fail returns false or NULL and fills the caller's Error.
#pragma once

#include <stdbool.h>

// MinGW has a printf of its own with C99's formats and "%m", but checks for Microsoft's by default.
#ifdef _WIN32
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif

#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(PRINTF_STYLE, format_index, (format_index) + 1)))

enum { ERROR_SIZE = 512 };

typedef struct Error {
    char message[ERROR_SIZE];
} Error;

// Sets the message. Control characters become '?', so quoted input stays one line of plain text.
void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);

// Puts the place of the error, and a colon, before its message.
void error_locate(Error *error, const char *format, ...) PRINTF_LIKE(2);

// For `return FAIL(...)`: sets the message and is false.
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_AT(error, ...) (error_locate(error, __VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, "out of memory")
#define FAIL_SYSTEM(error, path) FAIL(error, "%s: %m", path) // with errno set
