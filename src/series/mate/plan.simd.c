#include "series/mate/plan.h"

// A plan in the making.
typedef struct Draft {
    Scene *scene;
    Plan *plan;
    SeriesBoard board; // as if the check had been given
    Bitboard256 occupied;
    Bitboard256 zone; // where a defender could land to end the check
    Square source;    // where the checking piece stands now
    int travel;       // its moves
    int bar;
} Draft;

ALWAYS_INLINE void drop_barred(const Terrain *terrain, Destinations *goal, Bitboard256 reserved) {
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        goal->squares[role] =
            bb256_without(goal->squares[role], bb256_or(terrain->barred[role], reserved));
    }
}

// Adds the task whose goal has been written to the next free place.
static bool add_task(Draft *draft, Square excluded, int moves, int cost) {
    Plan *plan = draft->plan;
    plan->tasks[plan->task_count].excluded = excluded;
    plan->tasks[plan->task_count].moves = moves;
    plan->task_count += plan->task_count < MAX_TASKS - 1;
    plan->cost += cost;
    return moves != UNREACHABLE && plan->cost < draft->bar &&
           plan->task_count <= draft->scene->moves_left;
}

static Destinations *next_goal(const Draft *draft) {
    return &draft->plan->tasks[draft->plan->task_count].goal;
}

// The moves that are left for a piece other than the checking one.
static int moves_for_others(const Draft *draft) {
    return draft->scene->moves_left - draft->travel;
}

static bool bans_checking_escapes(const Draft *draft) {
    return draft->board.rules->early_check != EARLY_CHECK_ENDS_SERIES;
}

ALWAYS_INLINE void add_line_goal(Destinations *goal, Bitboard256 squares, bool is_diagonal) {
    Role role = is_diagonal ? BISHOP : ROOK;
    goal->squares[role] = bb256_or(goal->squares[role], squares);
    goal->squares[QUEEN] = bb256_or(goal->squares[QUEEN], squares);
}

// The squares behind `shield`, seen from the enemy king.
static void aim_from_behind(const Draft *draft, Square shield, Destinations *goal) {
    int direction = tables256.direction[draft->scene->terrain.enemy_king][shield];
    add_line_goal(goal, attacks256_ray(shield, draft->occupied, direction),
                  direction_is_diagonal(direction));
}

static Bitboard256 find_defenders(const Draft *draft) {
    const SeriesBoard *board = &draft->board;
    Color enemy = opponent_of(board->side);
    Square square = draft->plan->pattern.square;
    Bitboard256 defenders = series_attackers(board, square, draft->occupied);
    Bitboard256 between = bb256_without(draft->zone, tables256.square[square]);
    if (bb256_any(between)) {
        Bitboard256 pawns = pawns256_advance(between, board->side);
        defenders = bb256_or(defenders,
                             bb256_or(bb256_and(pawns, board->men.pawns),
                                      bb256_and(knights256_attacks(between), board->men.knights)));
        FOR_EACH_DIRECTION(direction) {
            Bitboard256 seen =
                bb256_slide(between, bb256_not(draft->occupied), LINE_STEPS[direction]);
            defenders = bb256_or(defenders, bb256_and(seen, *series_sliders(board, direction)));
        }
    }
    return bb256_without(bb256_and(defenders, board->men.colors[enemy]),
                         tables256.square[board->kings[enemy]]);
}

// Leaves out those who are pinned, or would uncover a check that the rules forbid.
static Bitboard256 drop_tied(const Draft *draft, Bitboard256 defenders) {
    const Terrain *terrain = &draft->scene->terrain;
    Color side = draft->board.side;
    if (bb256_meet(defenders, terrain->enemy_shields)) {
        defenders = bb256_without(defenders, series_shields(&draft->board, opponent_of(side)));
    }
    if (bb256_meet(defenders, terrain->own_shields) && bans_checking_escapes(draft)) {
        defenders = bb256_without(defenders, series_shields(&draft->board, side));
    }
    return defenders;
}

// Where the mover's king would be checked by a defender that takes the checking piece.
static Bitboard256 spoiling_squares(const Draft *draft, Square defender) {
    const SeriesBoard *board = &draft->board;
    Square square = draft->plan->pattern.square;
    Square own_king = board->kings[board->side];
    bool may_matter =
        draft->scene->terrain.king_travels || tables256.direction[square][own_king] != NO_DIRECTION;
    if (!may_matter || !bans_checking_escapes(draft) || bb256_count(draft->zone) > 1) {
        return BB256_NONE;
    }
    return attacks256(series_piece_at(board, defender), square,
                      bb256_without(draft->occupied, tables256.square[defender]));
}

// A defender is taken, shut out, pinned, or left only a capture that gives check.
static bool plan_defender(Draft *draft, Square defender) {
    const Terrain *terrain = &draft->scene->terrain;
    const SeriesBoard *board = &draft->board;
    Bitboard256 spoiling = spoiling_squares(draft, defender);
    if (bb256_has(&spoiling, board->kings[board->side])) {
        return true;
    }
    Square square = draft->plan->pattern.square;
    Bitboard256 line = bb256_or(tables256.square[defender], squares256_between(defender, square));
    Destinations *goal = next_goal(draft);
    *goal = goal_of(line);
    goal->squares[KING] = bb256_or(line, spoiling);
    if (bb256_has(&terrain->checks[QUEEN], defender)) {
        aim_from_behind(draft, defender, goal);
    }
    drop_barred(terrain, goal, bb256_or(draft->zone, tables256.square[draft->source]));
    int moves =
        reach_goal(scene_reach(draft->scene, NO_SQUARE), goal, draft->scene->moves_left - 1);
    int direction = tables256.direction[square][defender];
    bool is_backed = direction != NO_DIRECTION &&
                     series_is_aimed_at(board, defender, direction, opponent_of(board->side));
    bool is_guard = bb256_has(&tables256.king[terrain->enemy_king], defender);
    return add_task(draft, NO_SQUARE, moves,
                    defender_cost(moves) + is_backed * BACKED_DEFENDER_COST +
                        is_guard * GUARD_COST);
}

static bool plan_defenders(Draft *draft) {
    Bitboard256 defenders = drop_tied(draft, find_defenders(draft));
    int count = bb256_count(defenders);
    if (count > draft->scene->moves_left ||
        draft->plan->cost + (count - 1) * DEFENDER_FIRST >= draft->bar) {
        return false;
    }
    FOR_EACH_SQUARE(defender, defenders) {
        if (!plan_defender(draft, defender)) {
            return false;
        }
    }
    return true;
}

// The second piece of a double check.
static bool plan_battery(Draft *draft) {
    Destinations *goal = next_goal(draft);
    *goal = goal_of(BB256_NONE);
    aim_from_behind(draft, draft->plan->pattern.via, goal);
    int moves = reach_goal(scene_reach(draft->scene, draft->source), goal, moves_for_others(draft));
    return moves == 0 || add_task(draft, draft->source, moves, cover_cost(moves));
}

// Where the mover's king would be checked if the enemy king stepped off a line, to `flight`.
static Bitboard256 ambush_squares(const Draft *draft, Square flight) {
    const Terrain *terrain = &draft->scene->terrain;
    const SeriesBoard *board = &draft->board;
    Square king = terrain->enemy_king;
    Bitboard256 squares = BB256_NONE;
    if (!bans_checking_escapes(draft) ||
        !(terrain->king_travels || bb256_has(&terrain->own_shields, king))) {
        return squares;
    }
    Bitboard256 sliders = bb256_or(bb256_and(terrain->checks[BISHOP], board->men.diagonal),
                                   bb256_and(terrain->checks[ROOK], board->men.straight));
    FOR_EACH_SQUARE(slider, bb256_and(sliders, board->men.colors[opponent_of(board->side)])) {
        int direction = tables256.direction[slider][king];
        if (!bb256_meet(line256_through(king, direction), tables256.square[flight])) {
            squares = bb256_or(squares, attacks256_ray(king, draft->occupied, direction));
        }
    }
    return squares;
}

// Returns false if the flight is closed already.
static bool find_cover(const Draft *draft, Square flight, Destinations *goal) {
    const SeriesBoard *board = &draft->board;
    Color enemy = opponent_of(board->side);
    Bitboard256 occupied = bb256_without(draft->occupied, tables256.square[board->kings[enemy]]);
    *goal = goal_attacking(flight, board->side, occupied);
    goal->squares[KING] = bb256_or(goal->squares[KING], ambush_squares(draft, flight));
    Bitboard256 covering = BB256_NONE;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        covering = bb256_or(
            covering, bb256_and(goal->squares[role], series_men_of(board, board->side, role)));
    }
    drop_barred(&draft->scene->terrain, goal, draft->zone);
    return !bb256_any(covering);
}

// One piece can often cover several flights, if it goes a little further.
static bool shares_cover(Draft *draft, Task *task, const Destinations *goal, int moves) {
    Destinations both;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        both.squares[role] = bb256_and(task->goal.squares[role], goal->squares[role]);
    }
    int limit = min_int(max_int(task->moves, moves) + 1, moves_for_others(draft));
    int together = reach_goal(scene_reach(draft->scene, draft->source), &both, limit);
    if (together == UNREACHABLE) {
        return false;
    }
    draft->plan->cost += cover_cost(together) - cover_cost(task->moves) + SHARED_COVER_COST;
    task->goal = both;
    task->moves = together;
    return true;
}

static bool plan_flight(Draft *draft, Square flight, int first_cover) {
    Destinations *goal = next_goal(draft);
    if (!find_cover(draft, flight, goal)) {
        return true;
    }
    // The piece may also get there by leaving a line open, which costs a move just the same.
    int moves =
        reach_goal(scene_reach(draft->scene, draft->source), goal, moves_for_others(draft) + 1);
    for (int i = first_cover; i < draft->plan->task_count && moves != UNREACHABLE; i++) {
        if (shares_cover(draft, &draft->plan->tasks[i], goal, moves)) {
            return draft->plan->cost < draft->bar;
        }
    }
    return add_task(draft, draft->source, moves, cover_cost(moves));
}

static bool plan_flights(Draft *draft) {
    const SeriesBoard *board = &draft->board;
    Pattern pattern = draft->plan->pattern;
    Square king = draft->scene->terrain.enemy_king;
    Bitboard256 flights = bb256_without(bb256_and(tables256.king[king], series_inside(board)),
                                        board->men.colors[opponent_of(board->side)]);
    if (pattern.is_double) {
        flights =
            bb256_without(flights, line256_through(king, tables256.direction[king][pattern.via]));
    }
    if (bb256_count(flights) > 1) {
        Bitboard256 occupied = bb256_without(draft->occupied, tables256.square[king]);
        flights = bb256_without(
            flights, attacks256(piece_of(board->side, pattern.role), pattern.square, occupied));
    }
    int first_cover = draft->plan->task_count;
    FOR_EACH_SQUARE(flight, flights) {
        if (!plan_flight(draft, flight, first_cover)) {
            return false;
        }
    }
    return true;
}

// On its way the checking piece should take defenders, and open no flights.
static bool trace_approach(Draft *draft, Square end) {
    const Terrain *terrain = &draft->scene->terrain;
    const SeriesBoard *board = terrain->board;
    Pattern pattern = draft->plan->pattern;
    Taste taste = {BB256_NONE, tables256.king[terrain->enemy_king], draft->scene->random};
    if (draft->travel > 1 && !pattern.is_double) {
        taste.liked = bb256_and(series_attackers(board, end, terrain->occupied),
                                board->men.colors[opponent_of(board->side)]);
    }
    return route_trace(scene_reach(draft->scene, NO_SQUARE), pattern.role, end, &taste,
                       &draft->plan->approach);
}

static bool plan_check(Draft *draft) {
    const Terrain *terrain = &draft->scene->terrain;
    Plan *plan = draft->plan;
    Pattern pattern = plan->pattern;
    Square end = pattern.is_double ? pattern.via : pattern.square;
    int limit = draft->scene->moves_left - pattern.is_double;
    draft->travel = reach_square(scene_reach(draft->scene, NO_SQUARE), pattern.role, end, limit) +
                    pattern.is_double;
    plan->cost = approach_cost(draft->travel) +
                 MOVE_COST * (pattern.is_double && bb256_has(&terrain->own, pattern.square));
    if (draft->travel >= UNREACHABLE || plan->cost >= draft->bar || !trace_approach(draft, end)) {
        return false;
    }
    draft->source = plan->approach.count > 0 ? plan->approach.moves[0].from : end;
    Bitboard256 cleared =
        bb256_or(tables256.square[draft->source], tables256.square[pattern.square]);
    for (int i = 0; i < plan->approach.count; i++) {
        cleared = bb256_or(cleared, tables256.square[plan->approach.moves[i].to]);
    }
    plan->approach.count -= !pattern.is_double;
    draft->board = *terrain->board;
    series_men_put(&draft->board.men, cleared, piece_of(draft->board.side, pattern.role),
                   pattern.square);
    draft->occupied = series_occupied(&draft->board);
    draft->zone = bb256_or(tables256.square[pattern.square],
                           squares256_between(pattern.square, terrain->enemy_king));
    return true;
}

static bool still_fits(const Terrain *terrain, Pattern pattern) {
    const Bitboard256 *king = &tables256.square[terrain->board->kings[terrain->board->side]];
    return bb256_has(&terrain->checks[pattern.role], pattern.square) &&
           !bb256_has(king, pattern.square) &&
           (!pattern.is_double ||
            (bb256_has(&terrain->checks[QUEEN], pattern.via) && !bb256_has(king, pattern.via)));
}

bool plan_make(Scene *scene, Pattern pattern, int bar, Plan *plan) {
    Draft draft;
    scene->work++;
    draft.scene = scene;
    draft.plan = plan;
    draft.bar = bar;
    plan->pattern = pattern;
    plan->task_count = 0;
    return still_fits(&scene->terrain, pattern) && plan_check(&draft) &&
           (pattern.is_double ? plan_battery(&draft) : plan_defenders(&draft)) &&
           plan_flights(&draft);
}
