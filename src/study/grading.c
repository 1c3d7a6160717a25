#include "study/grading.h"

#include "rules/losing/moves.h"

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

// The winner's moves that are known to win, with the solution's.
static int wins_at(const Puzzle *puzzle, int ply) {
    int wins = 1;
    for (int i = 0; i < puzzle->other_wins.count; i++) {
        wins += puzzle->other_wins.plies[i] == ply;
    }
    return wins;
}

static int count_moves(const Position *position) {
    LosingBoard board = losing_board_of(position);
    return losing_count_moves(&board);
}

static int turn_difficulty(const Position *position, Move move, int wins) {
    int moves = count_moves(position);
    int points =
        MOVE_POINTS + QUIET_POINTS * (wins < moves && !position_is_capture(position, move));
    for (int odds = moves / wins; odds > 1; odds /= 2) {
        points++;
    }
    return points;
}

int losing_difficulty(const Puzzle *puzzle) {
    Position position = puzzle->position;
    if (2 * wins_at(puzzle, 0) > count_moves(&position)) {
        return 0;
    }
    int points = 0;
    for (int ply = 0; ply < puzzle->solution.length; ply++) {
        Move move = puzzle->solution.moves[ply];
        if (ply % 2 == 0) {
            points += turn_difficulty(&position, move, wins_at(puzzle, ply));
        }
        position.rules->play(&position, move);
    }
    return points;
}

int grade_of(int difficulty) {
    static const int LEAST_POINTS[MAX_GRADE - 1] = {10, 16, 23}; // of the second grade, and on
    int grade = 1;
    while (grade < MAX_GRADE && difficulty >= LEAST_POINTS[grade - 1]) {
        grade++;
    }
    return grade;
}
