#include "io/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

static void print_labelled(const char *label, const char *format, va_list arguments) {
    TextBuffer text = {0};
    text_add_list(&text, format, arguments);
    Error plain;
    error_set(&plain, "%s", text.has_failed ? "out of memory" : text.chars);
    fprintf(stderr, "tremolo: %s%s%s\n", label, plain.message,
            is_utf8(text_of(&text)) ? "" : ENCODING_ADVICE);
    fflush(stderr);
    free(text.chars);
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
