#include "picture/badges.h"

#include <limits.h>
#include <math.h>

enum {
    CELL = 20, // the costs of covering things are kept in a grid of this width
    CELLS = RANK_STEP * SQUARE_WIDTH / CELL,
    HEAD_COST = 30,
    SHAFT_COST = 4,
    HEAD_MIDDLE = 35, // from the end of an arrow
    TAIL = 30,        // nearer to its start, a number would seem to be that of the move before
    FURTHEST_SIDE = 3,
};

typedef struct BadgeSearch {
    const BadgeBoard *board;
    const NumberedArrow *arrows;
    int count;
    int costs[CELLS][CELLS];
} BadgeSearch;

double point_distance(DiagramPoint a, DiagramPoint b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

DiagramPoint point_between(DiagramPoint from, DiagramPoint to, double along, double aside) {
    double length = point_distance(from, to);
    double x = (to.x - from.x) / length;
    double y = (to.y - from.y) / length;
    return (DiagramPoint){from.x + (int)lround(along * x - aside * y),
                          from.y + (int)lround(along * y + aside * x)};
}

// Adds a cost to the places from which a badge would cover something of this radius.
static void add_cost(BadgeSearch *search, DiagramPoint at, int radius, int cost) {
    int reach = radius + search->board->radius;
    for (int y = max_int(at.y - reach, 0) / CELL; y <= (at.y + reach) / CELL && y < CELLS; y++) {
        for (int x = max_int(at.x - reach, 0) / CELL; x <= (at.x + reach) / CELL && x < CELLS;
             x++) {
            DiagramPoint middle = {x * CELL + CELL / 2, y * CELL + CELL / 2};
            search->costs[y][x] += point_distance(middle, at) < reach ? cost : 0;
        }
    }
}

static void add_shaft(BadgeSearch *search, const NumberedArrow *arrow, int cost) {
    int length = (int)point_distance(arrow->from, arrow->to);
    for (int along = TAIL; along < length - HEAD_MIDDLE; along += 2 * CELL) {
        add_cost(search, point_between(arrow->from, arrow->to, along, 0), 0, cost);
    }
}

// Badges may be squares, so they are kept apart as squares.
static bool is_free(const BadgeSearch *search, DiagramPoint at) {
    for (const NumberedArrow *other = search->arrows; other < search->arrows + search->count;
         other++) {
        if (other->has_badge && max_int(abs(other->badge.x - at.x), abs(other->badge.y - at.y)) <=
                                    2 * search->board->radius) {
            return false;
        }
    }
    return true;
}

static void place(const BadgeSearch *search, NumberedArrow *arrow) {
    int radius = search->board->radius;
    int last = search->board->size * SQUARE_WIDTH - radius;
    int length = (int)point_distance(arrow->from, arrow->to);
    int usual = min_int(length * 2 / 5, SQUARE_WIDTH * 3 / 2);
    int least = INT_MAX;
    for (int along = -CELL; along <= length; along += CELL) {
        int nearest = max_int(min_int(along, length - 2 * HEAD_MIDDLE), TAIL);
        for (int side = -FURTHEST_SIDE; side <= FURTHEST_SIDE; side++) {
            DiagramPoint at = point_between(arrow->from, arrow->to, along, side * (radius + 10));
            if (min_int(at.x, at.y) < radius || max_int(at.x, at.y) > last) {
                continue;
            }
            int cost = search->costs[at.y / CELL][at.x / CELL] + 7 * abs(side) +
                       abs(along - nearest) / 5 + abs(along - usual) / 40;
            if (cost < least && is_free(search, at)) {
                least = cost;
                arrow->badge = at;
                arrow->anchor = point_between(arrow->from, arrow->to, nearest, 0);
            }
        }
    }
    arrow->has_badge = least < INT_MAX;
}

void badges_place(const BadgeBoard *board, NumberedArrow *arrows, int count) {
    BadgeSearch search = {board, arrows, count};
    for (int row = 0; row < board->size; row++) {
        for (int column = 0; column < board->size; column++) {
            DiagramPoint middle = {column * SQUARE_WIDTH + SQUARE_WIDTH / 2,
                                   row * SQUARE_WIDTH + SQUARE_WIDTH / 2};
            if (board->costs[row][column]) {
                add_cost(&search, middle, SQUARE_WIDTH / 4, board->costs[row][column]);
            }
        }
    }
    for (NumberedArrow *arrow = arrows; arrow < arrows + count; arrow++) {
        arrow->has_badge = false;
        add_cost(&search, point_between(arrow->to, arrow->from, HEAD_MIDDLE, 0), 12, HEAD_COST);
        add_shaft(&search, arrow, SHAFT_COST);
    }
    for (int i = count - 1; i >= 0; i--) {
        add_shaft(&search, &arrows[i], -SHAFT_COST);
        place(&search, &arrows[i]);
        add_shaft(&search, &arrows[i], SHAFT_COST);
    }
}
