// Reads moves, move numbers and results as people type them.
#pragma once

#include "base/words.h"
#include "core/history.h"
#include "notation/letters.h"

enum { LONGEST_RESULT = 24 };

// The length of the result at the start of `text`, or 0. It may be written as in PGN or as people
// write it: "1-0", "0 : 1", "½–½", "0.5-0.5", "(1-0)".
int result_length(const char *text, Result *result);

// Checks the series numbers of one line of play, which reveal a series that is too long or too
// short. Ordinary move numbers are often careless, and are not checked. It starts zeroed.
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

// Finds the one legal move that a word means. The error gives the cause, without the word.
bool move_read(const Position *position, Word word, Move *move, Error *error);

// The same for one move of many, whose `letters` settle what R means.
bool move_read_in(const Position *position, Word word, Letters *letters, Move *move, Error *error);

// The same without the cost of saying why a word is no legal move.
bool move_try(const Position *position, Word word, Letters *letters, Move *move);

// A list of moves that is being read.
typedef struct TypedMoves {
    const char *rest;
    Letters letters;
    Numbering numbering;
} TypedMoves;

// Takes the word of the move at `position`, which is empty at the end. It skips blanks, commas,
// semicolons, slashes, remarks and a result, and checks the numbers.
bool moves_next_word(TypedMoves *typed, const Position *position, Word *word, Error *error);

// Plays a list of moves. After an error, which names the move, those before it stay played.
bool moves_play(History *history, const char *text, Error *error);

// The same with the piece letters of a language.
bool moves_play_in(History *history, const char *text, Language language, Error *error);
