#include "base/words.h"

#include <limits.h>
#include <stdint.h>

// U+2000 to U+200B are the typographer's spaces, and U+202F is the narrow no-break space.
static bool is_typeset_space(const char *text) {
    if (text[0] != '\xe2' || text[1] != '\x80') {
        return false;
    }
    unsigned char last = (unsigned char)text[2];
    return (last >= 0x80 && last <= 0x8b) || last == 0xaf;
}

// The second byte is what rules out long forms, surrogates and all beyond U+10FFFF.
bool is_utf8(const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int lead = *next++;
        if (lead >= 0x80 && (lead < 0xc2 || lead > 0xf4 || (lead == 0xe0 && *next < 0xa0) ||
                             (lead == 0xed && *next > 0x9f) || (lead == 0xf0 && *next < 0x90) ||
                             (lead == 0xf4 && *next > 0x8f))) {
            return false;
        }
        for (int more = (lead >= 0xc2) + (lead >= 0xe0) + (lead >= 0xf0); more > 0; more--) {
            if ((*next++ & 0xc0) != 0x80) {
                return false;
            }
        }
    }
    return true;
}

int blank_length(const char *text) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        return 1;
    }
    if (*text == '\xc2') {
        return text[1] == '\xa0' ? 2 : 0;
    }
    bool is_order_mark = *text == '\xef' && text[1] == '\xbb' && text[2] == '\xbf';
    return is_order_mark || is_typeset_space(text) ? 3 : 0;
}

int gap_length(const char *text, const char *separators) {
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

int word_index(Word word, const char *const *names, int count) {
    while (--count >= 0 && !word_is(word, names[count])) {
    }
    return count;
}

int word_index_in_any_case(Word word, const char *const *names, int count) {
    while (--count >= 0 && !word_is_in_any_case(word, names[count])) {
    }
    return count;
}
