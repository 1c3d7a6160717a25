#include "study/miner.h"

#include "study/grading.h"

enum { FEWEST_MOVES = 2 };

// How many more puzzles of a grade are wanted.
static int room_in(const Miner *miner, const Rules *rules, int grade) {
    return miner->per_grade - puzzle_set_count(&miner->set, rules, grade);
}

static bool wants_more(const Miner *miner, const Rules *rules) {
    bool has_room = false;
    for (int grade = 1; grade <= MAX_GRADE; grade++) {
        has_room |= room_in(miner, rules, grade) > 0;
    }
    return has_room && !stop_is_due(miner->search.stop);
}

// The line is empty if no mate is found.
static bool find_shortest(const Miner *miner, const Position *position, Line *mate, Error *error) {
    MateRequest request = miner->search;
    request.position = position;
    request.wants_shortest = true;
    MateAnswer answer;
    if (!mate_find(&request, &answer, error)) {
        return false;
    }
    *mate = answer.line;
    return true;
}

// An Italian solution fills its series, perhaps with waiting moves that add nothing to the task.
// Its core is the mate of the shortest series that has one.
static bool find_core(const Miner *miner, Position *position, Line *core, Error *error) {
    if (position->rules->early_check != EARLY_CHECK_ILLEGAL) {
        return true;
    }
    Position shorter = *position;
    for (int length = 1; length < core->length; length++) {
        shorter.number = shorter.played + length;
        Line mate;
        if (!find_shortest(miner, &shorter, &mate, error)) {
            return false;
        }
        if (mate.length > 0) {
            *position = shorter;
            *core = mate;
        }
    }
    return true;
}

// Leaves the grade at 0 if the mate is too short for a puzzle.
static bool assess(const Miner *miner, Puzzle *puzzle, Error *error) {
    Position start = puzzle->position;
    Line core = puzzle->solution;
    if (!find_core(miner, &start, &core, error) ||
        !mate_difficulty(&start, core.moves, core.length,
                         position_moves_left(&puzzle->position) - core.length, &puzzle->difficulty,
                         error)) {
        return false;
    }
    puzzle->id = (uint32_t)position_key(&puzzle->position);
    puzzle->grade = core.length >= FEWEST_MOVES ? grade_of(puzzle->difficulty) : 0;
    return true;
}

// A puzzle is the easier the later in the mate it begins. This finds the first move from which it
// promises the grade that is wanted most.
static bool choose_cut(const Miner *miner, const Puzzle *whole, int *cut, Error *error) {
    const Line *mate = &whole->solution;
    Position position = whole->position;
    int spare = position_moves_left(&position) - mate->length;
    int most_room = room_in(miner, position.rules, whole->grade);
    *cut = 0;
    for (int played = 1; played + FEWEST_MOVES <= mate->length; played++) {
        position.rules->play(&position, mate->moves[played - 1]);
        int difficulty;
        if (!mate_difficulty(&position, &mate->moves[played], mate->length - played, spare,
                             &difficulty, error)) {
            return false;
        }
        int grade = grade_of(difficulty);
        int room = room_in(miner, position.rules, grade);
        if (grade < whole->grade && room > most_room) {
            most_room = room;
            *cut = played;
        }
    }
    return true;
}

// Leaves the grade at 0 if the position makes no puzzle.
static bool compose(const Miner *miner, const Position *position, Puzzle *puzzle, Error *error) {
    *puzzle = (Puzzle){.position = *position};
    return find_shortest(miner, position, &puzzle->solution, error) &&
           (puzzle->solution.length == 0 || assess(miner, puzzle, error));
}

static bool take_series(Miner *miner, Position position, Error *error) {
    Puzzle puzzle;
    int cut = 0;
    if (!compose(miner, &position, &puzzle, error) ||
        (puzzle.grade && !choose_cut(miner, &puzzle, &cut, error))) {
        return false;
    }
    for (int i = 0; i < cut; i++) {
        position.rules->play(&position, puzzle.solution.moves[i]);
    }
    if (cut > 0 && !compose(miner, &position, &puzzle, error)) {
        return false;
    }
    // A search that was broken off may have missed a shorter mate, and so misjudged the grade.
    bool is_wanted = puzzle.grade && room_in(miner, position.rules, puzzle.grade) > 0 &&
                     !stop_is_due(miner->search.stop) && !puzzle_set_twin(&miner->set, &puzzle);
    return !is_wanted ||
           (puzzle_check(&puzzle, error) && puzzle_set_add(&miner->set, &puzzle, error));
}

bool miner_take_game(Miner *miner, const History *game, Error *error) {
    Position position = game->start;
    bool has_puzzle[2] = {false};
    for (size_t ply = 0; position.rules->has_series && ply <= game->count; ply++) {
        bool begins_series = ply == 0 || position.played == 0;
        size_t count_before = miner->set.count;
        if (begins_series && !has_puzzle[position.side] && wants_more(miner, position.rules) &&
            !take_series(miner, position, error)) {
            return FAIL_AT(error, "series %d", position.number);
        }
        has_puzzle[position.side] |= miner->set.count > count_before;
        if (ply < game->count) {
            position.rules->play(&position, game->steps[ply].move);
        }
    }
    return true;
}
