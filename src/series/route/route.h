// Path finding for the side to move. The opponent stands still for a whole series, so a journey of
// several moves can be planned on one board.
#pragma once

#include "base/random.h"
#include "rules/series/board.h"

enum {
    FILL_STEPS = 4,  // of a Kogge-Stone fill across 16 squares
    MAX_TRAVEL = 14, // the most moves of one route
    UNREACHABLE = 99,
};

ALWAYS_INLINE bool series_army_is_large(const SeriesBoard *board) {
    enum { MAX_SMALL_ARMY = 32 };
    return board->rules->size == 16 && bb256_count(board->men.colors[board->side]) > MAX_SMALL_ARMY;
}

// What the pieces of the side to move meet on their way, computed once for a position.
typedef struct TravelMasks {
    const SeriesBoard *board;
    Square enemy_king;
    bool king_travels; // in a large army the king stays at home
    Bitboard256 own;
    Bitboard256 occupied;
    Bitboard256 landings;           // empty squares, and pieces that can be taken
    Bitboard256 movable;            // own pieces that could step out of the way
    Bitboard256 boxed_in;           // and those that could once one of these has made room
    Bitboard256 enemy_blockers;     // series_king_blockers of the enemy king
    Bitboard256 own_blockers;       // and of the mover's
    Bitboard256 checks[ROLE_COUNT]; // the squares from which a role gives check
    Bitboard256 barred[ROLE_COUNT]; // where it cannot move on: it checks, is pinned or is in check
    Bitboard256 propagators[DIRECTION_COUNT][FILL_STEPS]; // of the fill
} TravelMasks;

#define travel_masks_init SIMD_NAME(travel_masks_init)
void travel_masks_init(TravelMasks *masks, const SeriesBoard *board);

// As bb256_slide, with the propagators already computed.
ALWAYS_INLINE Bitboard256 travel_slide(const TravelMasks *masks, Bitboard256 sliders,
                                       int direction) {
    Step step = LINE_STEPS[direction];
#pragma GCC unroll 4
    for (int doubling = 0; doubling < FILL_STEPS; doubling++) {
        Bitboard256 moved = bb256_shift(sliders, step_times(step, 1 << doubling));
        sliders = bb256_or(sliders, bb256_and(masks->propagators[direction][doubling], moved));
    }
    return bb256_shift(sliders, step);
}

// A set of squares for each role. As a goal, it is met when any piece stands on a square of its
// role.
typedef struct RoleSquares {
    Bitboard256 squares[ROLE_COUNT];
} RoleSquares;

// The same squares for every role. An initialiser would compile to a slow block fill.
ALWAYS_INLINE RoleSquares goal_of(Bitboard256 squares) {
    RoleSquares goal;
#pragma GCC unroll 7
    for (int role = 0; role < ROLE_COUNT; role++) {
        goal.squares[role] = squares;
    }
    return goal;
}

// The squares from which each role of `color` would attack `square`.
ALWAYS_INLINE RoleSquares goal_attacking(Square square, Color color, Bitboard256 occupied) {
    Bitboard256 diagonal = attacks256_lines(square, occupied, true);
    Bitboard256 straight = attacks256_lines(square, occupied, false);
    RoleSquares goal = goal_of(bb256_or(diagonal, straight));
    goal.squares[PAWN] = tables256.pawn[opponent_of(color)][square];
    goal.squares[KNIGHT] = tables256.knight[square];
    goal.squares[BISHOP] = diagonal;
    goal.squares[ROOK] = straight;
    goal.squares[KING] = tables256.king[square];
    return goal;
}

// The own pieces that held up the last layer of a distance map.
typedef struct Holdup {
    Bitboard256 leaving; // they are gone for the next layer
    Bitboard256 waiting; // and these for the one after
} Holdup;

// A breadth-first distance map: the moves that each role needs to each square, from whichever piece
// is nearest. The distances are estimates, neither upper nor lower bounds, as they ignore what the
// moves themselves change on the board.
typedef struct DistanceMap {
    const TravelMasks *masks;
    Square excluded;                    // a piece that takes no part, or NO_SQUARE
    int depth;                          // the last layer so far; more are added on demand
    RoleSquares within[MAX_TRAVEL + 1]; // layer n: the squares reached in at most n moves
    Holdup holdups[ROLE_COUNT][DIRECTION_COUNT];
} DistanceMap;

#define distance_map_start SIMD_NAME(distance_map_start)
void distance_map_start(DistanceMap *map, const TravelMasks *masks, Square excluded);

#define distance_map_extend SIMD_NAME(distance_map_extend)
void distance_map_extend(DistanceMap *map);

ALWAYS_INLINE const RoleSquares *squares_within(DistanceMap *map, int moves) {
    while (map->depth < moves) {
        distance_map_extend(map);
    }
    return &map->within[moves];
}

// The fewest moves in which a role gets to a square; UNREACHABLE if more than `limit`.
ALWAYS_INLINE int distance_to(DistanceMap *map, Role role, Square square, int limit) {
    for (int moves = 0; moves <= min_int(limit, MAX_TRAVEL); moves++) {
        if (bb256_has(&squares_within(map, moves)->squares[role], square)) {
            return moves;
        }
    }
    return UNREACHABLE;
}

// The same for any square of a goal.
ALWAYS_INLINE int distance_to_goal(DistanceMap *map, const RoleSquares *goal, int limit) {
    for (int moves = 0; moves <= min_int(limit, MAX_TRAVEL); moves++) {
        const RoleSquares *within = squares_within(map, moves);
        Bitboard256 met = BB256_NONE;
#pragma GCC unroll 6
        for (Role role = PAWN; role <= KING; role++) {
            met = bb256_or(met, bb256_and(within->squares[role], goal->squares[role]));
        }
        if (bb256_any(met)) {
            return moves;
        }
    }
    return UNREACHABLE;
}

// Consecutive moves of a series that a search takes as one step. A route is such a sequence that
// brings one piece to a square.
typedef struct MacroMove {
    uint8_t count;
    Move moves[MAX_TRAVEL];
} MacroMove;

// Breaks ties between routes of equal length.
typedef struct RouteHints {
    Bitboard256 prefer;
    Bitboard256 avoid;
    Random *random; // for the remaining ties
} RouteHints;

// Finds a shortest route that brings a role to a square, which the map must reach. The moves of
// pieces that step out of its way are not included.
#define route_trace SIMD_NAME(route_trace)
bool route_trace(DistanceMap *map, Role role, Square square, const RouteHints *hints,
                 MacroMove *route);

// Plays a route, moving own pieces out of its way, and records all the moves in `played`. It fails
// if one is illegal, gives check or is past the end of the series.
#define route_follow SIMD_NAME(route_follow)
bool route_follow(SeriesBoard *board, const MacroMove *route, Random *random, MacroMove *played);

// A random square of a set that is not empty.
ALWAYS_INLINE Square bb256_pick(Bitboard256 bits, Random *random) {
    int skipped = random_below(random, bb256_count(bits));
    FOR_EACH_SQUARE(square, bits) {
        if (skipped-- == 0) {
            return square;
        }
    }
    return 0;
}
