#include "game/clock_text.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/words.h"

// Reads digits, and the character that must follow them.
static bool take_number(const char **text, int max, char follower, int *number) {
    Word digits = {*text, (int)strspn(*text, "0123456789")};
    *text += digits.length;
    return word_to_number(digits, max, number) && (!follower || *(*text)++ == follower);
}

static int take_fraction(const char **text) {
    int milliseconds = 0;
    if (**text == '.') {
        for (int unit = 100; is_digit(*++*text); unit /= 10) {
            milliseconds += (**text - '0') * unit;
        }
    }
    return milliseconds;
}

bool clock_text_take(char *comment, int64_t *milliseconds) {
    char *start = strstr(comment, CLOCK_OPENING);
    if (!start) {
        return false;
    }
    const char *rest = start + strlen(CLOCK_OPENING);
    int hours;
    int minutes;
    int seconds;
    if (!take_number(&rest, 1000000, ':', &hours) || !take_number(&rest, 59, ':', &minutes) ||
        !take_number(&rest, 59, '\0', &seconds)) {
        return false;
    }
    int fraction = take_fraction(&rest);
    if (*rest++ != ']') {
        return false;
    }
    *milliseconds = (((int64_t)hours * 60 + minutes) * 60 + seconds) * 1000 + fraction;
    if (start > comment && start[-1] == ' ' && (*rest == ' ' || !*rest)) {
        start--;
    } else if (start == comment && *rest == ' ') {
        rest++;
    }
    memmove(start, rest, strlen(rest) + 1);
    return true;
}

ClockText clock_text_write(int64_t milliseconds) {
    int64_t seconds = milliseconds / 1000;
    char fraction[8];
    int length = snprintf(fraction, sizeof fraction, ".%03d", (int)(milliseconds % 1000));
    while (length > 0 && (fraction[length - 1] == '0' || fraction[length - 1] == '.')) {
        length--;
    }
    ClockText written;
    snprintf(written.text, sizeof written.text, "%s%" PRId64 ":%02d:%02d%.*s]", CLOCK_OPENING,
             seconds / 3600, (int)(seconds / 60 % 60), (int)(seconds % 60), length, fraction);
    return written;
}
