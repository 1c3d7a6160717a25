#include "series/mate/patterns.h"

#include <string.h>

enum {
    FARTHEST_BATTERY = 4,
    MAX_ENTRIES = 192,
    WORK_OF_ENTERING = 5,
    DISTANCE_COST = 11, // for each further square on which a check could be blocked
};

// Patterns are first given a rough cost, from facts that they share, and planned in that order.
typedef struct Contest {
    Scene *scene;
    int bar;
    int count;
    Pattern patterns[MAX_ENTRIES];
    int rough_costs[MAX_ENTRIES];
    Bitboard256 flights;
    int flight_costs[DIRECTION_COUNT]; // by the direction from the king; -1 until asked for
    int8_t defenders[SQUARE_COUNT];    // likewise
} Contest;

static int cost_to_reach(const Contest *contest, const Destinations *goal) {
    Scene *scene = contest->scene;
    int moves = reach_goal(scene_reach(scene, NO_SQUARE), goal, scene->moves_left);
    return moves == 0 ? 0 : cover_cost(moves);
}

static int flight_cost(Contest *contest, Square flight) {
    const Terrain *terrain = &contest->scene->terrain;
    Square king = terrain->enemy_king;
    int *cost = &contest->flight_costs[tables256.direction[king][flight]];
    if (*cost < 0) {
        Destinations goal = goal_attacking(
            flight, terrain->board->side, bb256_without(terrain->occupied, tables256.square[king]));
        // Where a king may lie in ambush, only the plan can tell.
        *cost = bb256_has(&terrain->own_shields, king) ? 0 : cost_to_reach(contest, &goal);
    }
    return *cost;
}

// The dearest of the flights that the check itself leaves open.
static int rough_flights_cost(Contest *contest, Pattern pattern) {
    Square king = contest->scene->terrain.enemy_king;
    Bitboard256 open =
        bb256_without(contest->flights, attacks256_unhindered(pattern.role, pattern.square));
    if (pattern.is_double) {
        open = bb256_without(open, line256_through(king, tables256.direction[king][pattern.via]));
    } else {
        open = bb256_or(open, bb256_and(tables256.king[king], tables256.square[pattern.square]));
    }
    int dearest = 0;
    FOR_EACH_SQUARE(flight, open) {
        dearest = max_int(dearest, flight_cost(contest, flight));
    }
    return dearest;
}

// One of them may be taken on the way.
static int rough_defenders_cost(Contest *contest, Square square, int travel) {
    const Terrain *terrain = &contest->scene->terrain;
    if (contest->defenders[square] < 0) {
        Bitboard256 tied = bb256_or(terrain->enemy_shields, terrain->own_shields);
        Bitboard256 enemies = bb256_without(bb256_and(terrain->occupied, terrain->landings), tied);
        contest->defenders[square] = (int8_t)bb256_count(
            bb256_and(series_attackers(terrain->board, square, terrain->occupied), enemies));
    }
    bool may_spoil = terrain->king_travels && travel == 1;
    return DEFENDER_FIRST * max_int(0, contest->defenders[square] - (travel > 1 || may_spoil));
}

// `cost` is what the checking pieces need.
static void enter(Contest *contest, Pattern pattern, int travel, int cost) {
    if (cost < contest->bar && !pattern.is_double) {
        cost += rough_defenders_cost(contest, pattern.square, travel);
    }
    if (cost < contest->bar) {
        cost += rough_flights_cost(contest, pattern);
    }
    if (cost < contest->bar && contest->count < MAX_ENTRIES) {
        contest->patterns[contest->count] = pattern;
        contest->rough_costs[contest->count++] = cost;
    }
}

// The most moves that the checking piece can take in a pattern that is still of interest.
static int travel_limit(const Contest *contest) {
    return min_int(min_int(contest->scene->moves_left, MAX_TRAVEL), contest->bar / MOVE_COST + 1);
}

static int travel_to(const Contest *contest, Role role, Square square) {
    return reach_square(scene_reach(contest->scene, NO_SQUARE), role, square,
                        travel_limit(contest));
}

static bool can_bring(const Terrain *terrain, Role role) {
    const SeriesBoard *board = terrain->board;
    return bb256_any(
        bb256_or(series_men_of(board, board->side, role), series_men_of(board, board->side, PAWN)));
}

static void enter_contact_checks(Contest *contest, Role role) {
    const Terrain *terrain = &contest->scene->terrain;
    Square king = terrain->enemy_king;
    Bitboard256 near = bb256_and(bb256_or(tables256.king[king], tables256.knight[king]),
                                 series_inside(terrain->board));
    FOR_EACH_SQUARE(square, bb256_and(terrain->checks[role], near)) {
        int travel = travel_to(contest, role, square);
        if (travel != UNREACHABLE && (role != PAWN || !square_promotes(square))) {
            enter(contest, (Pattern){(uint8_t)role, (uint8_t)square}, travel,
                  approach_cost(travel));
        }
    }
}

// A longer check is easier to block, so it is worth trying only if it is sooner given.
static void enter_distant_checks(Contest *contest, Role role, int direction) {
    const Terrain *terrain = &contest->scene->terrain;
    Square king = terrain->enemy_king;
    Bitboard256 ray = bb256_and(bb256_and(terrain->checks[role], series_inside(terrain->board)),
                                tables256.rays[king][direction]);
    ray = bb256_without(ray, tables256.king[king]);
    Reach *reach = scene_reach(contest->scene, NO_SQUARE);
    Bitboard256 further = ray;
    for (int moves = 1; bb256_any(further) && moves <= travel_limit(contest); moves++) {
        Bitboard256 reached = bb256_and(reach_within(reach, moves)->squares[role], further);
        if (bb256_any(reached)) {
            Square nearest =
                direction_ascends(direction) ? bb256_first(reached) : bb256_last(reached);
            enter(contest, (Pattern){(uint8_t)role, (uint8_t)nearest}, moves,
                  approach_cost(moves) + DISTANCE_COST * (square_distance(king, nearest) - 2));
            further = bb256_and(ray, squares256_between(king, nearest));
        }
    }
}

// Where a piece that leaves `via` could give check.
static Bitboard256 find_second_checks(const Terrain *terrain, Role role, Square via) {
    Bitboard256 squares = bb256_and(bb256_and(terrain->checks[role], series_inside(terrain->board)),
                                    attacks256_unhindered(role, via));
    FOR_EACH_SQUARE(square, squares) {
        if (bb256_meet(squares256_between(via, square), terrain->occupied)) {
            squares = bb256_without(squares, tables256.square[square]);
        }
    }
    return can_bring(terrain, role) ? squares : BB256_NONE;
}

static void enter_double_checks(Contest *contest, Role role, Square via) {
    const Terrain *terrain = &contest->scene->terrain;
    int direction = tables256.direction[terrain->enemy_king][via];
    Bitboard256 squares = find_second_checks(terrain, role, via);
    Bitboard256 behind =
        bb256_and(attacks256_ray(via, terrain->occupied, direction), series_inside(terrain->board));
    int travel =
        bb256_any(squares) && bb256_any(behind) ? travel_to(contest, role, via) + 1 : UNREACHABLE;
    if (travel >= UNREACHABLE) {
        return;
    }
    Destinations battery = goal_of(BB256_NONE);
    battery.squares[direction_is_diagonal(direction) ? BISHOP : ROOK] = battery.squares[QUEEN] =
        behind;
    int cost = approach_cost(travel) + cost_to_reach(contest, &battery);
    FOR_EACH_SQUARE(square, squares) {
        enter(contest, (Pattern){(uint8_t)role, (uint8_t)square, (uint8_t)via, true}, travel, cost);
    }
}

static void enter_batteries(Contest *contest) {
    const Terrain *terrain = &contest->scene->terrain;
    Square king = terrain->enemy_king;
    // On the large board, a far battery is considered only where a piece stands already.
    Bitboard256 near = tables256.square[king];
    for (int distance = 0; distance < (terrain->board->rules->size == 8 ? 7 : FARTHEST_BATTERY);
         distance++) {
        near = bb256_grow(near);
    }
    near = bb256_or(near, terrain->occupied);
    FOR_EACH_SQUARE(
        via, bb256_and(bb256_and(terrain->checks[QUEEN], near), series_inside(terrain->board))) {
        enter_double_checks(contest, KNIGHT, via);
        enter_double_checks(
            contest, direction_is_diagonal(tables256.direction[king][via]) ? ROOK : BISHOP, via);
    }
}

static void enter_all(Contest *contest) {
    const Terrain *terrain = &contest->scene->terrain;
    const SeriesBoard *board = terrain->board;
    contest->count = 0;
    contest->flights =
        bb256_without(bb256_and(tables256.king[terrain->enemy_king], series_inside(board)),
                      board->men.colors[opponent_of(board->side)]);
    memset(contest->flight_costs, -1, sizeof contest->flight_costs);
    memset(contest->defenders, -1, sizeof contest->defenders);
    for (Role role = PAWN; role <= QUEEN; role++) {
        if (!can_bring(terrain, role)) {
            continue;
        }
        enter_contact_checks(contest, role);
        for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
            if (role_slides(role, direction_is_diagonal(direction))) {
                enter_distant_checks(contest, role, direction);
            }
        }
    }
    enter_batteries(contest);
}

// Returns false when none that is left can pass the bar.
static bool take_likeliest(Contest *contest, Pattern *pattern) {
    int lowest = contest->bar * MAX_ENTRIES;
    for (int i = 0; i < contest->count; i++) {
        lowest = min_int(lowest, contest->rough_costs[i] * MAX_ENTRIES + i);
    }
    if (lowest / MAX_ENTRIES >= contest->bar) {
        return false;
    }
    *pattern = contest->patterns[lowest % MAX_ENTRIES];
    contest->rough_costs[lowest % MAX_ENTRIES] = contest->bar;
    return true;
}

// Returns the bar for the patterns to come.
static int rank(Ranking *ranking, const RankingRequest *request, const Plan *plan) {
    int wanted = min_int(request->wanted, MAX_RANKED);
    ranking->count = min_int(ranking->count + 1, wanted);
    int place = ranking->count - 1;
    for (; place > 0 && ranking->costs[place - 1] > plan->cost; place--) {
        ranking->costs[place] = ranking->costs[place - 1];
        ranking->patterns[place] = ranking->patterns[place - 1];
    }
    ranking->costs[place] = plan->cost;
    ranking->patterns[place] = plan->pattern;
    int bar = min_int(request->bar, ranking->costs[0] + request->margin + 1);
    while (ranking->costs[ranking->count - 1] >= bar) {
        ranking->count--;
    }
    return ranking->count == wanted ? ranking->costs[ranking->count - 1] : bar;
}

void patterns_rank(Scene *scene, const RankingRequest *request, Ranking *ranking) {
    Contest contest;
    contest.scene = scene;
    contest.bar = request->bar;
    enter_all(&contest);
    scene->work += WORK_OF_ENTERING;
    ranking->count = 0;
    Plan plan;
    for (Pattern pattern; take_likeliest(&contest, &pattern);) {
        if (plan_make(scene, pattern, contest.bar, &plan)) {
            contest.bar = rank(ranking, request, &plan);
        }
    }
}

void patterns_rerank(Scene *scene, const RankingRequest *request, const Ranking *earlier,
                     Ranking *ranking) {
    int bar = request->bar;
    ranking->count = 0;
    Plan plan;
    for (int i = 0; i < earlier->count; i++) {
        if (plan_make(scene, earlier->patterns[i], bar, &plan)) {
            bar = rank(ranking, request, &plan);
        }
    }
}
