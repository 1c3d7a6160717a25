#include "base/words.h"

#include <limits.h>
#include <stdint.h>

int blank_length(const char *text) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        return 1;
    }
    if (*text == '\xc2') {
        return text[1] == '\xa0' ? 2 : 0;
    }
    return *text == '\xef' && text[1] == '\xbb' && text[2] == '\xbf' ? 3 : 0;
}

static int gap_length(const char *text, const char *separators) {
    return *text && strchr(separators, *text) ? 1 : blank_length(text);
}

Word word_next(const char **text, const char *separators) {
    const char *start = *text;
    while (gap_length(start, separators)) {
        start += gap_length(start, separators);
    }
    int length = 0;
    while (start[length] && length < INT_MAX && !gap_length(start + length, separators)) {
        length++;
    }
    *text = start + length;
    return (Word){start, length};
}

bool word_to_number(Word word, int max, int *number) {
    int64_t value = 0;
    for (int i = 0; i < word.length; i++) {
        value = value * 10 + (word.text[i] - '0');
        if (!is_digit(word.text[i]) || value > max) {
            return false;
        }
    }
    *number = (int)value;
    return word.length > 0;
}
