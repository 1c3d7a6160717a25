#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static void set_from_list(Error *error, const char *format, va_list arguments) {
    vsnprintf(error->message, sizeof error->message, format, arguments);
    for (char *c = error->message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f') {
            *c = '?';
        }
    }
}

void error_set(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_from_list(error, format, arguments);
    va_end(arguments);
}

void error_locate(Error *error, const char *format, ...) {
    Error cause = *error;
    Error place;
    va_list arguments;
    va_start(arguments, format);
    set_from_list(&place, format, arguments);
    va_end(arguments);
    error_set(error, "%s: %s", place.message, cause.message);
}
