#include "study/grading.h"

enum {
    MOVE_POINTS = 2,
    PIECE_POINTS = 2,
    QUIET_POINTS = 1,
    PROGRESSIVE_MATE_POINTS = 3,
    MAX_SPARE_POINTS = 3,
};

bool mate_difficulty(const Position *start, const Move *moves, int count, int spare,
                     int *difficulty, Error *error) {
    Position position = *start;
    bool has_moved[SQUARE_COUNT] = {false};
    int points = -min_int(spare, MAX_SPARE_POINTS);
    for (int i = 0; i < count; i++) {
        Move move = moves[i];
        bool is_quiet = i < count - 1 && !position_is_capture(&position, move);
        points += MOVE_POINTS + PIECE_POINTS * !has_moved[move.from] + QUIET_POINTS * is_quiet;
        has_moved[move.from] = false;
        has_moved[move.to] = true;
        position.rules->play(&position, move);
    }
    Outcome outcome;
    if (!position.rules->outcome(&position, &outcome, error)) {
        return false;
    }
    *difficulty =
        points + PROGRESSIVE_MATE_POINTS * (outcome.reason == REASON_PROGRESSIVE_CHECKMATE);
    return true;
}

int grade_of(int difficulty) {
    static const int LEAST_POINTS[MAX_GRADE - 1] = {10, 16, 23}; // of the second grade, and on
    int grade = 1;
    while (grade < MAX_GRADE && difficulty >= LEAST_POINTS[grade - 1]) {
        grade++;
    }
    return grade;
}
