#include "base/text.h"

#include <stdio.h>

#include "base/array.h"

static bool make_room(TextBuffer *text, size_t more) {
    text->has_failed =
        text->has_failed || !ARRAY_RESERVE(text->chars, text->capacity, text->length + more + 1);
    return !text->has_failed;
}

void text_add_bytes(TextBuffer *text, const char *bytes, size_t length) {
    if (make_room(text, length)) {
        memcpy(text->chars + text->length, bytes, length);
        text->length += length;
        text->chars[text->length] = '\0';
    }
}

void text_add_list(TextBuffer *text, const char *format, va_list arguments) {
    va_list trial;
    va_copy(trial, arguments);
    int length = vsnprintf(NULL, 0, format, trial);
    va_end(trial);
    text->has_failed |= length < 0;
    if (make_room(text, (size_t)length)) {
        vsnprintf(text->chars + text->length, (size_t)length + 1, format, arguments);
        text->length += (size_t)length;
    }
}

void text_add_format(TextBuffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

void text_clear(TextBuffer *text) {
    *text = (TextBuffer){text->chars, 0, text->capacity};
    if (text->chars) {
        *text->chars = '\0';
    }
}
