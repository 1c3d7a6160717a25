// Builds the plan for one pattern, by goal regression: it puts the check on the board, lists what
// would refute it, and prices the removal of each refutation by the distance map.
//
// The refutations are defenders, which capture or interpose, and the king's flights. Where the
// rules forbid an escape that gives check, the mover's king may also walk to a square where the
// escape would check it. That is how progressive checkmates are found.
#include "series/mate/plan.h"

typedef struct PlanBuilder {
    Planner *planner;
    MatePlan *plan;
    SeriesBoard board; // as if the check had been given
    Bitboard256 occupied;
    Bitboard256 check_ray; // where a defender could land to end the check
    int cutoff;
} PlanBuilder;

ALWAYS_INLINE void drop_barred(const TravelMasks *masks, RoleSquares *goal, Bitboard256 reserved) {
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        goal->squares[role] =
            bb256_without(goal->squares[role], bb256_or(masks->barred[role], reserved));
    }
}

// Adds the task whose goal has been written to next_goal. Returns whether the plan is still viable.
static bool add_task(PlanBuilder *builder, Square excluded, int moves, int cost) {
    MatePlan *plan = builder->plan;
    plan->tasks[plan->task_count].excluded = excluded;
    plan->tasks[plan->task_count].moves = moves;
    plan->task_count += plan->task_count < MAX_TASKS - 1;
    plan->cost += cost;
    return moves != UNREACHABLE && plan->cost < builder->cutoff &&
           plan->task_count <= builder->planner->moves_left;
}

static RoleSquares *next_goal(const PlanBuilder *builder) {
    return &builder->plan->tasks[builder->plan->task_count].goal;
}

// The moves that are left for a piece other than the checking one.
static int moves_for_others(const PlanBuilder *builder) {
    return builder->planner->moves_left - builder->plan->travel;
}

static bool bans_checking_escapes(const PlanBuilder *builder) {
    return builder->board.rules->early_check != EARLY_CHECK_ENDS_SERIES;
}

// Adds to a goal the squares from which a slider would aim at the enemy king through `blocker`.
static void aim_from_behind(const PlanBuilder *builder, Square blocker, RoleSquares *goal) {
    int direction = tables256.direction[builder->planner->masks.enemy_king][blocker];
    Bitboard256 squares = attacks256_ray(blocker, builder->occupied, direction);
    Role role = direction_is_diagonal(direction) ? BISHOP : ROOK;
    goal->squares[role] = bb256_or(goal->squares[role], squares);
    goal->squares[QUEEN] = bb256_or(goal->squares[QUEEN], squares);
}

// The pieces, other than the king, that could capture the checking piece or interpose.
static Bitboard256 find_defenders(const PlanBuilder *builder) {
    const SeriesBoard *board = &builder->board;
    Color enemy = opponent_of(board->side);
    Square square = builder->plan->pattern.square;
    Bitboard256 defenders = series_attackers(board, square, builder->occupied);
    Bitboard256 between = bb256_without(builder->check_ray, tables256.square[square]);
    if (bb256_any(between)) {
        Bitboard256 pawns = pawns256_advance(between, board->side);
        defenders = bb256_or(defenders,
                             bb256_or(bb256_and(pawns, board->men.pawns),
                                      bb256_and(knights256_attacks(between), board->men.knights)));
        FOR_EACH_DIRECTION(direction) {
            Bitboard256 seen =
                bb256_slide(between, bb256_not(builder->occupied), LINE_STEPS[direction]);
            defenders = bb256_or(defenders, bb256_and(seen, *series_sliders(board, direction)));
        }
    }
    return bb256_without(bb256_and(defenders, board->men.colors[enemy]),
                         tables256.square[board->kings[enemy]]);
}

// Leaves out the defenders that are pinned, or would discover a check that the rules forbid.
static Bitboard256 drop_pinned(const PlanBuilder *builder, Bitboard256 defenders) {
    const TravelMasks *masks = &builder->planner->masks;
    Color side = builder->board.side;
    if (bb256_meet(defenders, masks->enemy_blockers)) {
        defenders =
            bb256_without(defenders, series_king_blockers(&builder->board, opponent_of(side)));
    }
    if (bb256_meet(defenders, masks->own_blockers) && bans_checking_escapes(builder)) {
        defenders = bb256_without(defenders, series_king_blockers(&builder->board, side));
    }
    return defenders;
}

// The squares on which the mover's king would be checked by the defender's capture of the checking
// piece. With the king on one of them, that capture is forbidden.
static Bitboard256 cross_check_squares(const PlanBuilder *builder, Square defender) {
    const SeriesBoard *board = &builder->board;
    Square square = builder->plan->pattern.square;
    Square own_king = board->kings[board->side];
    bool may_matter = builder->planner->masks.king_travels ||
                      tables256.direction[square][own_king] != NO_DIRECTION;
    if (!may_matter || !bans_checking_escapes(builder) || bb256_count(builder->check_ray) > 1) {
        return BB256_NONE;
    }
    return attacks256(series_piece_at(board, defender), square,
                      bb256_without(builder->occupied, tables256.square[defender]));
}

// A defender is captured, cut off, pinned, or left only a capture that gives a forbidden check.
static bool plan_defender(PlanBuilder *builder, Square defender) {
    const TravelMasks *masks = &builder->planner->masks;
    const SeriesBoard *board = &builder->board;
    Bitboard256 cross_checks = cross_check_squares(builder, defender);
    if (bb256_has(&cross_checks, board->kings[board->side])) {
        return true;
    }
    Square square = builder->plan->pattern.square;
    Bitboard256 line = bb256_or(tables256.square[defender], squares256_between(defender, square));
    RoleSquares *goal = next_goal(builder);
    *goal = goal_of(line);
    goal->squares[KING] = bb256_or(line, cross_checks);
    if (bb256_has(&masks->checks[QUEEN], defender)) {
        aim_from_behind(builder, defender, goal);
    }
    drop_barred(masks, goal, bb256_or(builder->check_ray, tables256.square[builder->plan->source]));
    int moves = distance_to_goal(planner_map(builder->planner, NO_SQUARE), goal,
                                 builder->planner->moves_left - 1);
    int direction = tables256.direction[square][defender];
    bool is_backed = direction != NO_DIRECTION &&
                     series_is_aimed_at(board, defender, direction, opponent_of(board->side));
    builder->plan->backed_count += is_backed;
    bool is_guard = bb256_has(&tables256.king[masks->enemy_king], defender);
    return add_task(builder, NO_SQUARE, moves,
                    defender_cost(moves) + is_backed * BACKED_DEFENDER_COST +
                        is_guard * GUARD_COST);
}

static bool plan_defenders(PlanBuilder *builder) {
    Bitboard256 defenders = drop_pinned(builder, find_defenders(builder));
    int count = bb256_count(defenders);
    if (count > builder->planner->moves_left ||
        builder->plan->cost + (count - 1) * DEFENDER_FIRST >= builder->cutoff) {
        return false;
    }
    FOR_EACH_SQUARE(defender, defenders) {
        if (!plan_defender(builder, defender)) {
            return false;
        }
    }
    return true;
}

// Brings up the rear piece of a double check, against which only king moves defend.
static bool plan_battery(PlanBuilder *builder) {
    RoleSquares *goal = next_goal(builder);
    *goal = goal_of(BB256_NONE);
    aim_from_behind(builder, builder->plan->pattern.via, goal);
    int moves = distance_to_goal(planner_map(builder->planner, builder->plan->source), goal,
                                 moves_for_others(builder));
    return moves == 0 || add_task(builder, builder->plan->source, moves, cover_cost(moves));
}

// The squares on which the mover's king would get a discovered check if the enemy king stepped to
// `flight`. With the king on one of them, that step is forbidden.
static Bitboard256 discovered_check_squares(const PlanBuilder *builder, Square flight) {
    const TravelMasks *masks = &builder->planner->masks;
    const SeriesBoard *board = &builder->board;
    Square king = masks->enemy_king;
    Bitboard256 squares = BB256_NONE;
    if (!bans_checking_escapes(builder) ||
        !(masks->king_travels || bb256_has(&masks->own_blockers, king))) {
        return squares;
    }
    Bitboard256 sliders = bb256_or(bb256_and(masks->checks[BISHOP], board->men.diagonal),
                                   bb256_and(masks->checks[ROOK], board->men.straight));
    FOR_EACH_SQUARE(slider, bb256_and(sliders, series_enemies(board))) {
        int direction = tables256.direction[slider][king];
        if (!bb256_meet(line256_through(king, direction), tables256.square[flight])) {
            squares = bb256_or(squares, attacks256_ray(king, builder->occupied, direction));
        }
    }
    return squares;
}

// Writes the goal that covers a flight. Returns false if it is covered already.
static bool find_cover(const PlanBuilder *builder, Square flight, RoleSquares *goal) {
    const SeriesBoard *board = &builder->board;
    Color enemy = opponent_of(board->side);
    Bitboard256 occupied = bb256_without(builder->occupied, tables256.square[board->kings[enemy]]);
    *goal = goal_attacking(flight, board->side, occupied);
    goal->squares[KING] = bb256_or(goal->squares[KING], discovered_check_squares(builder, flight));
    Bitboard256 covering = BB256_NONE;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        covering = bb256_or(
            covering, bb256_and(goal->squares[role], series_men_of(board, board->side, role)));
    }
    drop_barred(&builder->planner->masks, goal, builder->check_ray);
    return !bb256_any(covering);
}

// One piece can often cover several flights, if it goes a little further.
static bool shares_cover(PlanBuilder *builder, PlanTask *task, const RoleSquares *goal, int moves) {
    RoleSquares both;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        both.squares[role] = bb256_and(task->goal.squares[role], goal->squares[role]);
    }
    int limit = min_int(max_int(task->moves, moves) + 1, moves_for_others(builder));
    int together =
        distance_to_goal(planner_map(builder->planner, builder->plan->source), &both, limit);
    if (together == UNREACHABLE) {
        return false;
    }
    builder->plan->cost += cover_cost(together) - cover_cost(task->moves) + SHARED_COVER_COST;
    task->goal = both;
    task->moves = together;
    return true;
}

static bool plan_flight(PlanBuilder *builder, Square flight) {
    RoleSquares *goal = next_goal(builder);
    if (!find_cover(builder, flight, goal)) {
        return true;
    }
    // The piece may also get there by leaving a line open, which costs a move just the same.
    int moves = distance_to_goal(planner_map(builder->planner, builder->plan->source), goal,
                                 moves_for_others(builder) + 1);
    for (int i = builder->plan->first_cover; i < builder->plan->task_count && moves != UNREACHABLE;
         i++) {
        if (shares_cover(builder, &builder->plan->tasks[i], goal, moves)) {
            return builder->plan->cost < builder->cutoff;
        }
    }
    return add_task(builder, builder->plan->source, moves, cover_cost(moves));
}

static bool plan_flights(PlanBuilder *builder) {
    const SeriesBoard *board = &builder->board;
    MatePattern pattern = builder->plan->pattern;
    Square king = builder->planner->masks.enemy_king;
    Bitboard256 flights = series_flights(board, opponent_of(board->side));
    if (pattern.is_double) {
        flights =
            bb256_without(flights, line256_through(king, tables256.direction[king][pattern.via]));
    }
    if (bb256_count(flights) > 1) {
        Bitboard256 occupied = bb256_without(builder->occupied, tables256.square[king]);
        flights = bb256_without(
            flights, attacks256(series_piece_at(board, pattern.square), pattern.square, occupied));
    }
    builder->plan->first_cover = builder->plan->task_count;
    FOR_EACH_SQUARE(flight, flights) {
        if (!plan_flight(builder, flight)) {
            return false;
        }
    }
    return true;
}

// On its way the checking piece should take defenders, and open no flights.
static bool trace_approach(PlanBuilder *builder, Square end) {
    const TravelMasks *masks = &builder->planner->masks;
    const SeriesBoard *board = masks->board;
    MatePattern pattern = builder->plan->pattern;
    RouteHints hints = {BB256_NONE, tables256.king[masks->enemy_king], builder->planner->random};
    if (builder->plan->travel > 1 && !pattern.is_double && !pattern.is_discovered) {
        hints.prefer =
            bb256_and(series_attackers(board, end, masks->occupied), series_enemies(board));
    }
    return route_trace(planner_map(builder->planner, NO_SQUARE), pattern.role, end, &hints,
                       &builder->plan->approach);
}

static Role checking_role(const TravelMasks *masks, MatePattern pattern) {
    return pattern.is_discovered ? series_role_at(masks->board, pattern.square)
                                 : (Role)pattern.role;
}

// Routes the checking piece, and sets up the board as it would be after the check.
static bool plan_check(PlanBuilder *builder) {
    const TravelMasks *masks = &builder->planner->masks;
    MatePlan *plan = builder->plan;
    MatePattern pattern = plan->pattern;
    bool discovers = pattern.is_double || pattern.is_discovered;
    Square end = discovers ? pattern.via : pattern.square;
    int limit = builder->planner->moves_left - discovers;
    plan->travel =
        distance_to(planner_map(builder->planner, NO_SQUARE), pattern.role, end, limit) + discovers;
    plan->cost = approach_cost(plan->travel) +
                 MOVE_COST * (pattern.is_double && bb256_has(&masks->own, pattern.square));
    if (plan->travel >= UNREACHABLE || plan->cost >= builder->cutoff ||
        !trace_approach(builder, end)) {
        return false;
    }
    plan->source = plan->approach.count > 0 ? plan->approach.moves[0].from : end;
    Bitboard256 cleared =
        bb256_or(tables256.square[plan->source], tables256.square[pattern.square]);
    for (int i = 0; i < plan->approach.count; i++) {
        cleared = bb256_or(cleared, tables256.square[plan->approach.moves[i].to]);
    }
    plan->approach.count -= !discovers;
    builder->board = *masks->board;
    series_men_put(&builder->board.men, cleared,
                   piece_of(builder->board.side, checking_role(masks, pattern)), pattern.square);
    builder->occupied = series_occupied(&builder->board);
    builder->check_ray = bb256_or(tables256.square[pattern.square],
                                  squares256_between(pattern.square, masks->enemy_king));
    return true;
}

// Whether a pattern from an earlier position is a check in this one.
static bool still_fits(const TravelMasks *masks, MatePattern pattern) {
    const Bitboard256 *king = &tables256.square[masks->board->kings[masks->board->side]];
    if (pattern.is_discovered) {
        return bb256_has(&masks->enemy_blockers, pattern.via) && !bb256_has(king, pattern.via) &&
               bb256_has(&masks->own, pattern.square) &&
               ray256_blocker(pattern.via, masks->occupied,
                              tables256.direction[masks->enemy_king][pattern.via]) ==
                   pattern.square;
    }
    return bb256_has(&masks->checks[pattern.role], pattern.square) &&
           !bb256_has(king, pattern.square) &&
           (!pattern.is_double ||
            (bb256_has(&masks->checks[QUEEN], pattern.via) && !bb256_has(king, pattern.via)));
}

// The move that discovers a check may do one of the tasks as well.
static bool plan_discovery(PlanBuilder *builder) {
    MatePlan *plan = builder->plan;
    int cutoff = builder->cutoff;
    builder->cutoff += COVER_FIRST;
    if (!plan_defenders(builder) || !plan_flights(builder)) {
        return false;
    }
    Role role = (Role)plan->pattern.role;
    Bitboard256 targets =
        attacks256(piece_of(builder->board.side, role), plan->pattern.via, builder->occupied);
    bool does_task = false;
    for (int i = 0; i < plan->task_count; i++) {
        does_task |= bb256_meet(targets, plan->tasks[i].goal.squares[role]);
    }
    plan->cost -= does_task * COVER_FIRST;
    return plan->cost < cutoff;
}

bool plan_make(Planner *planner, MatePattern pattern, int cutoff, MatePlan *plan) {
    PlanBuilder builder;
    planner->work++;
    builder.planner = planner;
    builder.plan = plan;
    builder.cutoff = cutoff;
    plan->pattern = pattern;
    plan->task_count = plan->backed_count = 0;
    if (!still_fits(&planner->masks, pattern) || !plan_check(&builder)) {
        return false;
    }
    if (pattern.is_discovered) {
        return plan_discovery(&builder);
    }
    return (pattern.is_double ? plan_battery(&builder) : plan_defenders(&builder)) &&
           plan_flights(&builder);
}
