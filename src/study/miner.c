#include "study/miner.h"

#include "engine/capabilities.h"
#include "study/grading.h"
#include "study/losing_puzzle.h"

enum {
    FEWEST_MOVES = 2,
    FEWEST_LOSING_PLIES = 4,
    FIRST_TRY_PARTS = 16, // the first try at a Losing position gets one part of the nodes
};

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
static bool find_shortest(const Miner *miner, const Position *position, MoveLine *mate,
                          Error *error) {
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
static bool find_core(const Miner *miner, Position *position, MoveLine *core, Error *error) {
    if (position->rules->early_check != EARLY_CHECK_ILLEGAL) {
        return true;
    }
    Position shorter = *position;
    for (int length = 1; length < core->length; length++) {
        shorter.number = shorter.played + length;
        MoveLine mate;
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
    MoveLine core = puzzle->solution;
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
    const MoveLine *mate = &whole->solution;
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

// A search that was broken off may have missed a shorter win, and so misjudged the grade.
static bool is_wanted(const Miner *miner, const Puzzle *puzzle) {
    return puzzle->grade && room_in(miner, puzzle->position.rules, puzzle->grade) > 0 &&
           !stop_is_due(miner->search.stop) &&
           !puzzle_set_has_twin(&miner->set, puzzle, &(uint32_t){0});
}

static bool offer(Miner *miner, const Puzzle *puzzle, Error *error) {
    return !is_wanted(miner, puzzle) ||
           (puzzle_check(puzzle, error) && puzzle_set_add(&miner->set, puzzle, error));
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
    return (cut == 0 || compose(miner, &position, &puzzle, error)) && offer(miner, &puzzle, error);
}

static PuzzleLimits first_limits(const Miner *miner) {
    return (PuzzleLimits){miner->search.stop, miner->search.nodes / FIRST_TRY_PARTS + 1};
}

static void grade_losing(Puzzle *puzzle) {
    bool is_long_enough = puzzle->solution.length >= FEWEST_LOSING_PLIES;
    puzzle->difficulty = is_long_enough ? losing_difficulty(puzzle) : 0;
    puzzle->grade = puzzle->difficulty ? grade_of(puzzle->difficulty) : 0;
}

// Only a puzzle that is wanted gets the full search.
static bool take_losing(Miner *miner, Position position, Error *error) {
    Puzzle puzzle = {.id = (uint32_t)position_key(&position), .position = position};
    if (!losing_puzzle_compose(&puzzle, first_limits(miner), error)) {
        return false;
    }
    grade_losing(&puzzle);
    if (!is_wanted(miner, &puzzle)) {
        return true;
    }
    if (!losing_puzzle_settle(&puzzle, (PuzzleLimits){miner->search.stop, miner->search.nodes},
                              error)) {
        return false;
    }
    grade_losing(&puzzle);
    return offer(miner, &puzzle, error);
}

// In Losing Chess, only the end of a game that the solver can settle is worth a closer look.
static bool find_first_ply(const Miner *miner, const History *game, size_t *ply, Error *error) {
    size_t settled = game->count;
    bool is_found = capabilities_of(game->start.rules)->puzzles != WIN_PUZZLES ||
                    !wants_more(miner, game->start.rules) ||
                    losing_settled_plies(game, first_limits(miner), &settled, error);
    *ply = game->count - settled;
    return is_found;
}

bool miner_take_game(Miner *miner, const History *game, Error *error) {
    Position position = game->start;
    PuzzleKind kind = capabilities_of(position.rules)->puzzles;
    bool has_puzzle[2] = {false};
    size_t first_ply;
    if (!find_first_ply(miner, game, &first_ply, error)) {
        return false;
    }
    for (size_t ply = 0; ply <= game->count; ply++) {
        bool begins_turn = ply >= first_ply && (ply == 0 || position.played == 0);
        size_t count_before = miner->set.count;
        if (begins_turn && !has_puzzle[position.side] && wants_more(miner, position.rules) &&
            !(kind == MATE_PUZZLES ? take_series : take_losing)(miner, position, error)) {
            return FAIL_AT(error, "%s %d", position.rules->has_series ? "series" : "move",
                           position.number);
        }
        has_puzzle[position.side] |= miner->set.count > count_before;
        if (ply < game->count) {
            position.rules->play(&position, game->steps[ply].move);
        }
    }
    return true;
}
