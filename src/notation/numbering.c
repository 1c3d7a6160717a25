#include "notation/numbering.h"

#include "core/rules.h"

static bool refuse_short(const Position *position, Error *error) {
    bool may_end_early = position->rules->early_check == EARLY_CHECK_ENDS_SERIES;
    return FAIL(error, "series %d ends after %d of its %d moves: too short, as %s",
                position->number, position->played, position->number,
                may_end_early ? "only a check ends a series early" : "a series is played in full");
}

bool numbering_take_number(Numbering *numbering, const Position *position, int number,
                           Error *error) {
    if (!position->rules->has_series) {
        return true;
    }
    if (position->played > 0 && number == position->number + 1) {
        return refuse_short(position, error);
    }
    if (number != position->number) {
        return FAIL(error, "expected series %d, not the number %d", position->number, number);
    }
    *numbering = (Numbering){number, position->played};
    return true;
}

static bool locate_in_series(int series, int index, Word word, Error *error) {
    return FAIL_AT(error, "series %d, move %d (%.*s)", series, index, WORD_SHOWN(word));
}

static bool refuse_long(const Numbering *numbering, Word word, Error *error) {
    if (numbering->length < numbering->series) {
        error_set(error, "too long, as the check on move %d ended the series", numbering->length);
    } else {
        error_set(error,
                  "too long, as the series has only %d move%s, and the next needs its number",
                  numbering->length, numbering->length > 1 ? "s" : "");
    }
    return locate_in_series(numbering->series, numbering->length + 1, word, error);
}

bool numbering_take_move(Numbering *numbering, const Position *position, Word word, Error *error) {
    if (numbering->series == 0 || numbering->series == position->number) {
        numbering->length++;
        return true;
    }
    // A move after a mate is refused for that better reason.
    Outcome outcome;
    return position->rules->outcome(position, &outcome, error) &&
           (outcome.result != RESULT_NONE || refuse_long(numbering, word, error));
}

bool numbering_locate(const Position *position, Word word, Error *error) {
    if (position->rules->has_series) {
        return locate_in_series(position->number, position->played + 1, word, error);
    }
    return FAIL_AT(error, "move %d%s %.*s", position->number, position->side == WHITE ? "." : "...",
                   WORD_SHOWN(word));
}
