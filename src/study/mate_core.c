#include "study/mate_core.h"

bool mate_reduce_to_core(const MateRequest *request, MoveLine *mate, Error *error) {
    if (!mate_must_fill_series(request->position)) {
        return true;
    }
    for (int length = 1; length < mate->length && !stop_is_due(request->stop); length++) {
        Position shorter = position_with_moves_left(*request->position, length);
        MateRequest attempt = *request;
        attempt.position = &shorter;
        MateAnswer answer;
        if (!mate_find(&attempt, &answer, error)) {
            return false;
        }
        if (answer.verdict == MATE_FOUND) {
            *mate = answer.line;
        }
    }
    return true;
}
