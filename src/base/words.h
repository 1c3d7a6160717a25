// Reads text as people save it: blanks include no-break spaces and stray byte-order marks.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

// Why a file with a NUL is refused.
#define NUL_IN_TEXT "a NUL byte: this is not text, or it is UTF-16 and needs --encoding UTF-16"

// Ends an error at a byte that other encodings use for a quote or a space.
#define ENCODING_ADVICE "; a file that is not UTF-8 needs --encoding, such as cp1252"

// A stretch of text that need not end with a NUL.
typedef struct Word {
    const char *text;
    int length;
} Word;

// For "%.*s": the word, cut short enough for a message.
#define WORD_SHOWN(word) ((word).length < 40 ? (word).length : 40), (word).text

static inline bool is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// For short text, such as a name.
static inline Word word_of(const char *text) {
    return (Word){text, (int)strlen(text)};
}

static inline bool word_is(Word word, const char *text) {
    return strlen(text) == (size_t)word.length && memcmp(word.text, text, (size_t)word.length) == 0;
}

static inline bool word_is_in_any_case(Word word, const char *text) {
    return strlen(text) == (size_t)word.length &&
           strncasecmp(word.text, text, (size_t)word.length) == 0;
}

bool is_utf8(const char *text);

// The length in bytes of the blank at the start of `text`, or 0.
int blank_length(const char *text);

// The same, where the characters in `separators` count as blanks.
int gap_length(const char *text, const char *separators);

// Takes the next word from `*text`. Blanks and the characters in `separators` separate words. The
// word is empty at the end of the text.
Word word_next(const char **text, const char *separators);

// Reads a word of digits whose value is at most `max`.
bool word_to_number(Word word, int max, int *number);

// The index of the word among `count` names, or -1.
int word_index(Word word, const char *const *names, int count);
int word_index_in_any_case(Word word, const char *const *names, int count);
