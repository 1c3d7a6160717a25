#include "series/solve/referee.h"

#include "series/solve/waiver.h"

bool referee_needs_waiver(const History *history) {
    const Position *position = &history->position;
    Outcome outcome;
    return ten_series_is_waivable(position->rules) &&
           history_draw_claim(history) == REASON_TEN_SERIES &&
           position->rules->outcome(position, &outcome, &(Error){""}) &&
           outcome.result == RESULT_NONE;
}

bool referee_find_waiver(const History *history, Pacer *pacer, bool *is_waived, Error *error) {
    *is_waived = false;
    return !referee_needs_waiver(history) ||
           ten_series_is_waived(&history->position, pacer, is_waived, error);
}

bool referee_outcome_given(const History *history, bool is_waived, Outcome *outcome, Error *error) {
    const Position *position = &history->position;
    if (!position->rules->outcome(position, outcome, error)) {
        return false;
    }
    Reason claim = outcome->result == RESULT_NONE ? history_draw_claim(history) : REASON_NONE;
    if (claim != REASON_NONE && !(claim == REASON_TEN_SERIES && is_waived)) {
        *outcome = (Outcome){RESULT_DRAW, claim};
    }
    return true;
}

bool referee_outcome(const History *history, Outcome *outcome, Error *error) {
    bool is_waived;
    return referee_find_waiver(history, NULL, &is_waived, error) &&
           referee_outcome_given(history, is_waived, outcome, error);
}
