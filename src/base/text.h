// A string that grows as it is written. Like a stream it notes a failure, here a lack of memory, so
// that only the end has to be checked.
#pragma once

#include <stdarg.h>

#include "base/error.h"
#include "base/words.h"

// A zeroed one is empty. Its owner frees `chars`.
typedef struct TextBuffer {
    char *chars; // NULL, or ends with a NUL
    size_t length;
    size_t capacity;
    bool has_failed;
} TextBuffer;

void text_add_bytes(TextBuffer *text, const char *bytes, size_t length);
void text_add_format(TextBuffer *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_list(TextBuffer *text, const char *format, va_list arguments);

static inline void text_add(TextBuffer *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

static inline void text_add_char(TextBuffer *text, int c) {
    text_add_bytes(text, &(char){(char)c}, 1);
}

static inline const char *text_of(const TextBuffer *text) {
    return text->chars ? text->chars : "";
}

// Empties it, and keeps its memory.
void text_clear(TextBuffer *text);
