// Holds a record to its series numbers, which show a series that is too long or too short. Other
// games number their moves carelessly, and are not checked.
#pragma once

#include "base/words.h"
#include "core/position.h"

// For one line of play. All zeros has seen no number.
typedef struct Numbering {
    int series; // the last number
    int length; // of that series so far
} Numbering;

// Whether `text`, which follows the digits of a number, begins with what people type for its dot:
// "1)" or "1:", though not the result "1:0".
static inline bool numbering_has_other_mark(const char *text) {
    return text[0] == ')' || (text[0] == ':' && !is_digit(text[1]));
}

// Checks a number that stands at `position`.
bool numbering_take_number(Numbering *numbering, const Position *position, int number,
                           Error *error);

// Checks that a move may stand at `position`: once a series has a number, the next needs one too.
bool numbering_take_move(Numbering *numbering, const Position *position, Word word, Error *error);

// Puts the number of the move at `position`, and its word, before an error. It returns false.
bool numbering_locate(const Position *position, Word word, Error *error);
