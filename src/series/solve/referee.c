#include "series/solve/referee.h"

#include "series/solve/waiver.h"

bool referee_outcome(const History *history, Outcome *outcome, Error *error) {
    const Position *position = &history->position;
    if (!position->rules->outcome(position, outcome, error)) {
        return false;
    }
    Reason claim = outcome->result == RESULT_NONE ? history_draw_claim(history) : REASON_NONE;
    bool is_waived = false;
    if (claim == REASON_TEN_SERIES && !ten_series_is_waived(position, &is_waived, error)) {
        return false;
    }
    if (claim != REASON_NONE && !is_waived) {
        *outcome = (Outcome){RESULT_DRAW, claim};
    }
    return true;
}
