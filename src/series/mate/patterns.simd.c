// Enumerates the mating patterns of a position and ranks them, by branch and bound. Contact checks,
// distant checks, double checks and single discovered checks are listed with a rough cost.
// Full plans are then made in that order, and each one that is ranked lowers the cutoff for the
// rest.
#include "series/mate/plan.h"

#include <string.h>

enum {
    FARTHEST_BATTERY = 4, // squares from the king to the front piece, on the large board
    MAX_PATTERNS = 192,
    WORK_OF_LISTING = 5, // in nodes
    DISTANCE_COST = 11,  // for each further square on which a check could be blocked
};

// The patterns of a position, with the facts that their rough costs share.
typedef struct PatternList {
    Planner *planner;
    int cutoff;
    int count;
    MatePattern patterns[MAX_PATTERNS];
    int rough_costs[MAX_PATTERNS];
    Bitboard256 flights;
    int flight_costs[DIRECTION_COUNT]; // by the direction from the king; -1 until asked for
    int8_t defenders[SQUARE_COUNT];    // how many guard each square; -1 until asked for
} PatternList;

static int cost_to_reach(const PatternList *list, const RoleSquares *goal) {
    Planner *planner = list->planner;
    int moves = distance_to_goal(planner_map(planner, NO_SQUARE), goal, planner->moves_left);
    return moves == 0 ? 0 : cover_cost(moves);
}

static int flight_cost(PatternList *list, Square flight) {
    const TravelMasks *masks = &list->planner->masks;
    Square king = masks->enemy_king;
    int *cost = &list->flight_costs[tables256.direction[king][flight]];
    if (*cost < 0) {
        RoleSquares goal = goal_attacking(flight, masks->board->side,
                                          bb256_without(masks->occupied, tables256.square[king]));
        // If a king move may discover a forbidden check, only the full plan can price the flight.
        *cost = bb256_has(&masks->own_blockers, king) ? 0 : cost_to_reach(list, &goal);
    }
    return *cost;
}

// The dearest of the flights that the check itself leaves open.
static int rough_flights_cost(PatternList *list, MatePattern pattern) {
    Square king = list->planner->masks.enemy_king;
    Bitboard256 open =
        bb256_without(list->flights, attacks256_unhindered(pattern.role, pattern.square));
    if (pattern.is_double) {
        open = bb256_without(open, line256_through(king, tables256.direction[king][pattern.via]));
    } else {
        open = bb256_or(open, bb256_and(tables256.king[king], tables256.square[pattern.square]));
    }
    int dearest = 0;
    FOR_EACH_SQUARE(flight, open) {
        dearest = max_int(dearest, flight_cost(list, flight));
    }
    return dearest;
}

// One defender is free: it may be captured on the way, or its capture may be a forbidden check.
static int rough_defenders_cost(PatternList *list, Square square, int travel) {
    const TravelMasks *masks = &list->planner->masks;
    if (list->defenders[square] < 0) {
        Bitboard256 blockers = bb256_or(masks->enemy_blockers, masks->own_blockers);
        Bitboard256 enemies = bb256_without(bb256_and(masks->occupied, masks->landings), blockers);
        list->defenders[square] = (int8_t)bb256_count(
            bb256_and(series_attackers(masks->board, square, masks->occupied), enemies));
    }
    bool may_cross_check = masks->king_travels && travel == 1;
    return DEFENDER_FIRST * max_int(0, list->defenders[square] - (travel > 1 || may_cross_check));
}

static void list_pattern(PatternList *list, MatePattern pattern, int cost) {
    if (cost < list->cutoff && list->count < MAX_PATTERNS) {
        list->patterns[list->count] = pattern;
        list->rough_costs[list->count++] = cost;
    }
}

// Lists a pattern unless its rough cost reaches the cutoff. `cost` is that of the checking pieces.
static void add_pattern(PatternList *list, MatePattern pattern, int travel, int cost) {
    if (cost < list->cutoff && !pattern.is_double) {
        cost += rough_defenders_cost(list, pattern.square, travel);
    }
    if (cost < list->cutoff) {
        list_pattern(list, pattern, cost + rough_flights_cost(list, pattern));
    }
}

// The most moves that the checking piece can take in a pattern that is still of interest.
static int travel_limit(const PatternList *list) {
    return min_int(min_int(list->planner->moves_left, MAX_TRAVEL), list->cutoff / MOVE_COST + 1);
}

static int travel_to(const PatternList *list, Role role, Square square) {
    return distance_to(planner_map(list->planner, NO_SQUARE), role, square, travel_limit(list));
}

// Whether the mover has a piece of this role, or a pawn to promote.
static bool can_bring(const TravelMasks *masks, Role role) {
    const SeriesBoard *board = masks->board;
    return bb256_any(
        bb256_or(series_men_of(board, board->side, role), series_men_of(board, board->side, PAWN)));
}

static void add_contact_checks(PatternList *list, Role role) {
    const TravelMasks *masks = &list->planner->masks;
    Square king = masks->enemy_king;
    Bitboard256 near = bb256_and(bb256_or(tables256.king[king], tables256.knight[king]),
                                 series_inside(masks->board));
    FOR_EACH_SQUARE(square, bb256_and(masks->checks[role], near)) {
        int travel = travel_to(list, role, square);
        if (travel != UNREACHABLE && (role != PAWN || !square_promotes(square))) {
            add_pattern(list, (MatePattern){(uint8_t)role, (uint8_t)square}, travel,
                        approach_cost(travel));
        }
    }
}

// A longer check is easier to block, so it is worth trying only if it is sooner given.
static void add_distant_checks(PatternList *list, Role role, int direction) {
    const TravelMasks *masks = &list->planner->masks;
    Square king = masks->enemy_king;
    Bitboard256 ray = bb256_and(bb256_and(masks->checks[role], series_inside(masks->board)),
                                tables256.rays[king][direction]);
    ray = bb256_without(ray, tables256.king[king]);
    DistanceMap *map = planner_map(list->planner, NO_SQUARE);
    Bitboard256 further = ray;
    for (int moves = 1; bb256_any(further) && moves <= travel_limit(list); moves++) {
        Bitboard256 reached = bb256_and(squares_within(map, moves)->squares[role], further);
        if (bb256_any(reached)) {
            Square nearest =
                direction_ascends(direction) ? bb256_first(reached) : bb256_last(reached);
            add_pattern(list, (MatePattern){(uint8_t)role, (uint8_t)nearest}, moves,
                        approach_cost(moves) +
                            DISTANCE_COST * (square_distance(king, nearest) - 2));
            further = bb256_and(ray, squares256_between(king, nearest));
        }
    }
}

// Where a piece that leaves `via` could give check.
static Bitboard256 find_second_checks(const TravelMasks *masks, Role role, Square via) {
    Bitboard256 squares = bb256_and(bb256_and(masks->checks[role], series_inside(masks->board)),
                                    attacks256_unhindered(role, via));
    FOR_EACH_SQUARE(square, squares) {
        if (bb256_meet(squares256_between(via, square), masks->occupied)) {
            squares = bb256_without(squares, tables256.square[square]);
        }
    }
    return can_bring(masks, role) ? squares : BB256_NONE;
}

static void add_double_checks(PatternList *list, Role role, Square via) {
    const TravelMasks *masks = &list->planner->masks;
    int direction = tables256.direction[masks->enemy_king][via];
    Bitboard256 squares = find_second_checks(masks, role, via);
    Bitboard256 behind =
        bb256_and(attacks256_ray(via, masks->occupied, direction), series_inside(masks->board));
    int travel =
        bb256_any(squares) && bb256_any(behind) ? travel_to(list, role, via) + 1 : UNREACHABLE;
    if (travel >= UNREACHABLE) {
        return;
    }
    RoleSquares battery = goal_of(BB256_NONE);
    battery.squares[direction_is_diagonal(direction) ? BISHOP : ROOK] = battery.squares[QUEEN] =
        behind;
    int cost = approach_cost(travel) + cost_to_reach(list, &battery);
    FOR_EACH_SQUARE(square, squares) {
        add_pattern(list, (MatePattern){(uint8_t)role, (uint8_t)square, (uint8_t)via, true}, travel,
                    cost);
    }
}

static void add_batteries(PatternList *list) {
    const TravelMasks *masks = &list->planner->masks;
    Square king = masks->enemy_king;
    // On the large board, a far battery is considered only where a piece stands already.
    Bitboard256 near = tables256.square[king];
    for (int distance = 0; distance < (masks->board->rules->size == 8 ? 7 : FARTHEST_BATTERY);
         distance++) {
        near = bb256_grow(near);
    }
    near = bb256_or(near, masks->occupied);
    FOR_EACH_SQUARE(via,
                    bb256_and(bb256_and(masks->checks[QUEEN], near), series_inside(masks->board))) {
        add_double_checks(list, KNIGHT, via);
        add_double_checks(
            list, direction_is_diagonal(tables256.direction[king][via]) ? ROOK : BISHOP, via);
    }
}

// Where a slider aims at the king through one piece: an own one, or an enemy that is to be
// captured.
static void add_discovered_checks(PatternList *list) {
    const TravelMasks *masks = &list->planner->masks;
    FOR_EACH_SQUARE(via, masks->enemy_blockers) {
        int direction = tables256.direction[masks->enemy_king][via];
        Square slider = ray256_blocker(via, masks->occupied, direction);
        for (Role role = PAWN; role <= ROOK; role++) {
            int travel =
                bb256_has(&masks->checks[role], via) ? UNREACHABLE : travel_to(list, role, via);
            if (travel != UNREACHABLE) {
                MatePattern pattern = {(uint8_t)role, (uint8_t)slider, (uint8_t)via,
                                       .is_discovered = true};
                list_pattern(list, pattern, approach_cost(travel + 1));
            }
        }
    }
}

static void list_patterns(PatternList *list) {
    const TravelMasks *masks = &list->planner->masks;
    const SeriesBoard *board = masks->board;
    list->count = 0;
    list->flights = series_flights(board, opponent_of(board->side));
    memset(list->flight_costs, -1, sizeof list->flight_costs);
    memset(list->defenders, -1, sizeof list->defenders);
    for (Role role = PAWN; role <= QUEEN; role++) {
        if (!can_bring(masks, role)) {
            continue;
        }
        add_contact_checks(list, role);
        for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
            if (role_slides(role, direction_is_diagonal(direction))) {
                add_distant_checks(list, role, direction);
            }
        }
    }
    add_batteries(list);
    add_discovered_checks(list);
}

// Takes the pattern of the lowest rough cost. Returns false when none is below the cutoff.
static bool take_cheapest(PatternList *list, MatePattern *pattern) {
    int lowest = list->cutoff * MAX_PATTERNS;
    for (int i = 0; i < list->count; i++) {
        lowest = min_int(lowest, list->rough_costs[i] * MAX_PATTERNS + i);
    }
    if (lowest / MAX_PATTERNS >= list->cutoff) {
        return false;
    }
    *pattern = list->patterns[lowest % MAX_PATTERNS];
    list->rough_costs[lowest % MAX_PATTERNS] = list->cutoff;
    return true;
}

// Inserts a plan's pattern in the ranking, and returns the cutoff for the patterns to come.
static int rank(PatternRanking *ranking, const RankingRequest *request, const MatePlan *plan) {
    int wanted = min_int(request->wanted, MAX_RANKED);
    ranking->count = min_int(ranking->count + 1, wanted);
    int place = ranking->count - 1;
    for (; place > 0 && ranking->costs[place - 1] > plan->cost; place--) {
        ranking->costs[place] = ranking->costs[place - 1];
        ranking->patterns[place] = ranking->patterns[place - 1];
    }
    ranking->costs[place] = plan->cost;
    ranking->patterns[place] = plan->pattern;
    int cutoff = min_int(request->cutoff, ranking->costs[0] + request->margin + 1);
    while (ranking->costs[ranking->count - 1] >= cutoff) {
        ranking->count--;
    }
    return ranking->count == wanted ? ranking->costs[ranking->count - 1] : cutoff;
}

void patterns_rank(Planner *planner, const RankingRequest *request, PatternRanking *ranking) {
    PatternList list;
    list.planner = planner;
    list.cutoff = request->cutoff;
    list_patterns(&list);
    planner->work += WORK_OF_LISTING;
    ranking->count = 0;
    MatePlan plan;
    for (MatePattern pattern; take_cheapest(&list, &pattern);) {
        if (plan_make(planner, pattern, list.cutoff, &plan)) {
            list.cutoff = rank(ranking, request, &plan);
        }
    }
}

void patterns_rerank(Planner *planner, const RankingRequest *request, const PatternRanking *earlier,
                     PatternRanking *ranking) {
    int cutoff = request->cutoff;
    ranking->count = 0;
    MatePlan plan;
    for (int i = 0; i < earlier->count; i++) {
        if (plan_make(planner, earlier->patterns[i], cutoff, &plan)) {
            cutoff = rank(ranking, request, &plan);
        }
    }
}
