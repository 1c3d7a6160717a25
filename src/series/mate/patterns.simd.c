#include "series/mate/patterns.h"

enum { FARTHEST_BATTERY = 3 };

typedef struct Contest {
    Scene *scene;
    Ranking *ranking;
    int wanted;
    int bar;
    int margin;
} Contest;

static void enter(Contest *contest, Pattern pattern) {
    Plan plan;
    if (!plan_make(contest->scene, pattern, contest->bar, &plan)) {
        return;
    }
    Ranking *ranking = contest->ranking;
    ranking->count = min_int(ranking->count + 1, contest->wanted);
    int place = ranking->count - 1;
    for (; place > 0 && ranking->costs[place - 1] > plan.cost; place--) {
        ranking->costs[place] = ranking->costs[place - 1];
        ranking->patterns[place] = ranking->patterns[place - 1];
    }
    ranking->costs[place] = plan.cost;
    ranking->patterns[place] = pattern;
    contest->bar = min_int(contest->bar, ranking->costs[0] + contest->margin + 1);
    if (ranking->count == contest->wanted) {
        contest->bar = min_int(contest->bar, ranking->costs[ranking->count - 1]);
    }
}

// The most moves that the checking piece can take in a pattern that is still of interest.
static int travel_limit(const Contest *contest) {
    return min_int(min_int(contest->scene->moves_left, MAX_TRAVEL), contest->bar / MOVE_COST + 1);
}

static void enter_contact_checks(Contest *contest, Role role) {
    const Terrain *terrain = &contest->scene->terrain;
    Square king = terrain->enemy_king;
    Bits256 near = bits256_and(bits256_or(tables256.king[king], tables256.knight[king]),
                               series_inside(terrain->board));
    bool has_pawns = bits256_any(bits256_and(terrain->board->men.pawns, terrain->own));
    if (!has_pawns && !bits256_any(series_men_of(terrain->board, terrain->board->side, role))) {
        return;
    }
    FOR_EACH_SQUARE(square, bits256_and(terrain->checks[role], near)) {
        if (role != PAWN || !square_promotes(square)) {
            enter(contest, (Pattern){(uint8_t)role, (uint8_t)square});
        }
    }
}

// A longer check is easier to block, so it is worth trying only if it is sooner given.
static void enter_distant_checks(Contest *contest, Role role, int direction) {
    const Terrain *terrain = &contest->scene->terrain;
    Square king = terrain->enemy_king;
    Bits256 ray = bits256_and(bits256_and(terrain->checks[role], series_inside(terrain->board)),
                              tables256.rays[king][direction]);
    ray = bits256_without(ray, tables256.king[king]);
    Reach *reach = scene_reach(contest->scene, NO_SQUARE);
    Bits256 further = ray;
    for (int moves = 1; bits256_any(further) && moves <= travel_limit(contest); moves++) {
        Bits256 reached = bits256_and(reach_within(reach, moves)->squares[role], further);
        if (bits256_any(reached)) {
            Square nearest =
                direction_ascends(direction) ? bits256_first(reached) : bits256_last(reached);
            enter(contest, (Pattern){(uint8_t)role, (uint8_t)nearest});
            further = bits256_and(ray, squares256_between(king, nearest));
        }
    }
}

static void enter_double_checks(Contest *contest, Role role, Square via) {
    const Terrain *terrain = &contest->scene->terrain;
    Bits256 squares = bits256_and(terrain->checks[role], series_inside(terrain->board));
    squares = bits256_and(squares, attacks256(piece_of(WHITE, role), via, terrain->occupied));
    FOR_EACH_SQUARE(square, squares) {
        enter(contest, (Pattern){(uint8_t)role, (uint8_t)square, (uint8_t)via, true});
    }
}

static void enter_batteries(Contest *contest) {
    const Terrain *terrain = &contest->scene->terrain;
    Square king = terrain->enemy_king;
    FOR_EACH_SQUARE(via, bits256_and(terrain->checks[QUEEN], series_inside(terrain->board))) {
        if (square_distance(via, king) <= FARTHEST_BATTERY) {
            enter_double_checks(contest, KNIGHT, via);
            enter_double_checks(
                contest, direction_is_diagonal(tables256.direction[king][via]) ? ROOK : BISHOP,
                via);
        }
    }
}

void patterns_rank(Scene *scene, int wanted, int bar, int margin, Ranking *ranking) {
    // The likeliest come first, to lower the bar early.
    static const Role ROLES[] = {KNIGHT, QUEEN, ROOK, BISHOP, PAWN};
    Contest contest = {scene, ranking, min_int(wanted, MAX_RANKED), bar, margin};
    ranking->count = 0;
    for (int i = 0; i < 5; i++) {
        enter_contact_checks(&contest, ROLES[i]);
    }
    enter_batteries(&contest);
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        enter_distant_checks(&contest, QUEEN, direction);
        enter_distant_checks(&contest, direction_is_diagonal(direction) ? BISHOP : ROOK, direction);
    }
    while (ranking->count > 1 && ranking->costs[ranking->count - 1] > ranking->costs[0] + margin) {
        ranking->count--;
    }
}
