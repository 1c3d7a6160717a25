#include "io/diagnostics.h"

#include <glib.h>
#include <stdio.h>

#include "base/words.h"

static void print_labelled(const char *label, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    Error plain;
    error_set(&plain, "%s", text);
    fprintf(stderr, "tremolo: %s%s%s\n", label, plain.message,
            g_utf8_validate(text, -1, NULL) ? "" : ENCODING_ADVICE);
}

void print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_labelled("", format, arguments);
    va_end(arguments);
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_labelled("warning: ", format, arguments);
    va_end(arguments);
}
