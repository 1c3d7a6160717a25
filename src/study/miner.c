// Mines puzzles from games, and grades them. At the start of each turn it looks for a mate with the
// mate finder, or for a forced win with the solver. The grade comes from difficulty points, which
// estimate how hard a person finds the solution; docs/commands.md lists them.
#include <string.h>

#include "base/random.h"
#include "engine/capabilities.h"
#include "rules/losing/moves.h"
#include "study/mate_core.h"
#include "study/puzzle.h"

enum {
    MOVE_POINTS = 2,
    PIECE_POINTS = 2,
    QUIET_POINTS = 1,
    PROGRESSIVE_MATE_POINTS = 3,
    MAX_SPARE_POINTS = 3,
};

// The points of moves that mate from `start`, where `spare` more moves would be allowed.
static bool mate_difficulty(const Position *start, const Move *moves, int count, int spare,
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

// The points of a Losing Chess puzzle; 0 if it begins with no real choice.
static int losing_difficulty(const Puzzle *puzzle) {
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

// From 1 to MAX_GRADE.
static int grade_of(int difficulty) {
    static const int LEAST_POINTS[MAX_GRADE - 1] = {10, 16, 23}; // of the second grade, and on
    int grade = 1;
    while (grade < MAX_GRADE && difficulty >= LEAST_POINTS[grade - 1]) {
        grade++;
    }
    return grade;
}

enum {
    FEWEST_MOVES = 2,
    FEWEST_LOSING_PLIES = 4,
    MOST_OF_ONE_MATERIAL = 2, // among the mates in two series
    FIRST_TRY_PARTS = 16,     // the first try at a Losing position gets one part of the nodes
};

// How many more puzzles of a grade are wanted.
static int room_in(const Miner *miner, const Rules *rules, int grade) {
    bool is_two_series = miner->wants_two_series && rules->has_series;
    return miner->per_grade - puzzle_set_count(&miner->set, rules, is_two_series, grade);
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

// The points of a mate's core, and the waiting moves that the mate has beside it.
static bool rate_mate(const Miner *miner, const Position *position, MoveLine *mate, int *difficulty,
                      int *waiting, Error *error) {
    MateRequest request = miner->search;
    request.position = position;
    int length = mate->length;
    if (!mate_reduce_to_core(&request, mate, error)) {
        return false;
    }
    *waiting = length - mate->length;
    Position start = position_with_moves_left(*position, mate->length);
    return mate_difficulty(&start, mate->moves, mate->length,
                           position_moves_left(position) - mate->length, difficulty, error);
}

// Leaves the grade at 0 if the mate is too short for a puzzle, or if half of its moves or more only
// wait. In that case `excess` is their number, and else 0.
static bool grade_mate(const Miner *miner, Puzzle *puzzle, int *excess, Error *error) {
    MoveLine core = puzzle->solution;
    int waiting;
    if (!rate_mate(miner, &puzzle->position, &core, &puzzle->difficulty, &waiting, error)) {
        return false;
    }
    bool is_long_enough = core.length >= FEWEST_MOVES;
    *excess = is_long_enough && waiting >= core.length ? waiting : 0;
    puzzle->grade = is_long_enough && *excess == 0 ? grade_of(puzzle->difficulty) : 0;
    return true;
}

// A puzzle is easier the later in the mate it begins. This finds how many moves to cut from the
// start, to reach the grade of which most puzzles are still wanted.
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

// Leaves the grade at 0 if the position makes no puzzle. Where there would be too many waiting
// moves, the puzzle begins later in the series.
static bool compose_mate(const Miner *miner, Position position, Puzzle *puzzle, Error *error) {
    int excess;
    do {
        excess = 0;
        *puzzle = (Puzzle){.id = (uint32_t)position_key(&position), .position = position};
        if (!find_shortest(miner, &position, &puzzle->solution, error) ||
            (puzzle->solution.length > 0 && !grade_mate(miner, puzzle, &excess, error))) {
            return false;
        }
        position = position_after(position, puzzle->solution.moves, excess);
    } while (excess > 0);
    return true;
}

// A search that was broken off may have missed a shorter win, and so misjudged the grade.
static bool is_wanted(const Miner *miner, const Puzzle *puzzle) {
    return puzzle->grade && room_in(miner, puzzle->position.rules, puzzle->grade) > 0 &&
           !stop_is_due(miner->search.stop) &&
           !puzzle_set_has_duplicate(&miner->set, puzzle, &(uint32_t){0});
}

static bool add_if_wanted(Miner *miner, const Puzzle *puzzle, Error *error) {
    return !is_wanted(miner, puzzle) ||
           (puzzle_check(puzzle, error) && puzzle_set_add(&miner->set, puzzle, error));
}

static bool take_series(Miner *miner, Position position, Error *error) {
    Puzzle puzzle;
    int cut = 0;
    if (!compose_mate(miner, position, &puzzle, error) ||
        (puzzle.grade && !choose_cut(miner, &puzzle, &cut, error))) {
        return false;
    }
    position = position_after(puzzle.position, puzzle.solution.moves, cut);
    return (cut == 0 || compose_mate(miner, position, &puzzle, error)) &&
           add_if_wanted(miner, &puzzle, error);
}

// The points are those of the key and of the mate. Leaves the grade at 0 if half of the mate's
// moves or more only wait.
static bool grade_two_series(const Miner *miner, Puzzle *puzzle, Error *error) {
    const MoveLine *solution = &puzzle->solution;
    int first = puzzle_series_start(puzzle, MATING_SERIES);
    Position position = position_after(puzzle->position, solution->moves, first);
    MoveLine core = {solution->length - first};
    memcpy(core.moves, &solution->moves[first], (size_t)core.length * sizeof *core.moves);
    int key_points, waiting;
    if (!mate_difficulty(&puzzle->position, solution->moves,
                         puzzle_series_start(puzzle, DEFENCE_SERIES), 0, &key_points, error) ||
        !rate_mate(miner, &position, &core, &puzzle->difficulty, &waiting, error)) {
        return false;
    }
    puzzle->difficulty += key_points;
    puzzle->grade = waiting < core.length ? grade_of(puzzle->difficulty) : 0;
    return true;
}

// A hash of the men of the side to move, and of the other side.
static uint64_t material_key(const Position *position) {
    uint64_t key = 0;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position->squares[square];
        key += random_mix(2U * piece_role(piece) +
                          (piece != NO_PIECE && piece_color(piece) == position->side));
    }
    return key;
}

// Without this, queen against king would fill the set.
static bool is_material_wanted(const Miner *miner, const Position *position) {
    uint64_t key = material_key(position);
    int count = 0;
    for (size_t i = 0; i < miner->set.count; i++) {
        const Puzzle *other = &miner->set.items[i];
        count += other->is_two_series && other->position.rules == position->rules &&
                 material_key(&other->position) == key;
    }
    return count < MOST_OF_ONE_MATERIAL;
}

static bool take_two_series(Miner *miner, Position position, Error *error) {
    Puzzle puzzle = {.position = position};
    if (!is_material_wanted(miner, &position)) {
        return true;
    }
    if (!two_series_puzzle_compose(&puzzle, &miner->search, error) ||
        (puzzle.solution.length > 0 && !grade_two_series(miner, &puzzle, error))) {
        return false;
    }
    puzzle.id = (uint32_t)position_key(&puzzle.position);
    return add_if_wanted(miner, &puzzle, error);
}

static QuickSolveRequest limits_of(const Miner *miner, uint64_t nodes) {
    return (QuickSolveRequest){miner->search.stop, nodes, .oracle = miner->oracle,
                               .proof_sink = miner->proof_sink};
}

static QuickSolveRequest first_limits(const Miner *miner) {
    return limits_of(miner, miner->search.nodes / FIRST_TRY_PARTS + 1);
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
    if (!losing_puzzle_settle(&puzzle, limits_of(miner, miner->search.nodes), error)) {
        return false;
    }
    grade_losing(&puzzle);
    return add_if_wanted(miner, &puzzle, error);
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
    bool (*take)(Miner *, Position, Error *) = kind == WIN_PUZZLES       ? take_losing
                                               : miner->wants_two_series ? take_two_series
                                                                         : take_series;
    bool has_puzzle[2] = {false};
    size_t first_ply;
    if (!puzzles_are_offered(position.rules, error) ||
        !find_first_ply(miner, game, &first_ply, error)) {
        return false;
    }
    for (size_t ply = 0; ply <= game->count; ply++) {
        // A mate in two series is rare, and gets a series of its own, so any board may serve.
        bool is_tried =
            ply >= first_ply && (ply == 0 || position.played == 0 || take == take_two_series);
        size_t count_before = miner->set.count;
        if (is_tried && !has_puzzle[position.side] && wants_more(miner, position.rules) &&
            !take(miner, position, error)) {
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

// The stored solution stays unless a shorter one is found.
static bool regrade_mate(const Miner *miner, Puzzle *puzzle, Error *error) {
    MoveLine found;
    int excess;
    if (!find_shortest(miner, &puzzle->position, &found, error)) {
        return false;
    }
    if (found.length > 0 && found.length < puzzle->solution.length) {
        puzzle->solution = found;
    }
    return grade_mate(miner, puzzle, &excess, error);
}

bool miner_keep(Miner *miner, const Puzzle *puzzle, Error *error) {
    Puzzle kept = *puzzle;
    if (capabilities_of(kept.position.rules)->puzzles == WIN_PUZZLES) {
        kept.difficulty = losing_difficulty(&kept);
    } else if (kept.is_retired || (miner->wants_two_series && !kept.is_two_series)) {
        kept.difficulty = (int)miner->set.count; // keeps their order
    } else if (!(kept.is_two_series ? grade_two_series : regrade_mate)(miner, &kept, error)) {
        return false;
    }
    if (stop_is_due(miner->search.stop)) {
        kept = *puzzle; // a search that was broken off may have misjudged it
    }
    if (kept.grade == 0 || puzzle_set_has_duplicate(&miner->set, &kept, &(uint32_t){0})) {
        kept = *puzzle;
        kept.is_retired = true;
    }
    return puzzle_set_add(&miner->set, &kept, error);
}
