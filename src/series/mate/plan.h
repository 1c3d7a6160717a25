// Mating plans: the heuristic that estimates how far the side to move is from mate. It steers the
// mate beam and measures king safety. It is not admissible, so no proof rests on it.
#pragma once

#include "series/route/route.h"

// Costs are in sixteenths of a move (MOVE_COST), tuned on mates from self-play. Removing a
// defender, covering a flight and the checking piece's approach each cost so much for the first
// move, the second and each further one. Later moves count less, since one route often serves
// several tasks.
enum {
    DEFENDER_FIRST = 28,
    DEFENDER_SECOND = 3,
    DEFENDER_FURTHER = 5,
    BACKED_DEFENDER_COST = 8, // extra for a defender with a slider behind it
    GUARD_COST = 12,          // and for one beside the king, whose square becomes a flight
    COVER_FIRST = 28,
    COVER_SECOND = 5,
    COVER_FURTHER = 13,
    SHARED_COVER_COST = 2, // for each further flight that the same piece covers
    APPROACH_SECOND = 18,
    APPROACH_FURTHER = 12,
};

enum { MOVE_COST = 16, HOPELESS = 1 << 20 };

static inline int cost_by_moves(int moves, int first, int second, int further) {
    return first + (moves > 1 ? second + (moves - 2) * further : 0);
}

static inline int defender_cost(int moves) {
    return cost_by_moves(moves, DEFENDER_FIRST, DEFENDER_SECOND, DEFENDER_FURTHER);
}

static inline int cover_cost(int moves) {
    return cost_by_moves(moves, COVER_FIRST, COVER_SECOND, COVER_FURTHER);
}

static inline int approach_cost(int moves) {
    return cost_by_moves(moves, MOVE_COST, APPROACH_SECOND, APPROACH_FURTHER);
}

enum { MAX_TASKS = 10, CACHED_MAPS = 4 };

// A pattern is a final check that might become mate: `role` checks from `square`. In a double check
// it comes from `via`, and so discovers a second check. In a single discovered check it leaves
// `via` for anywhere, and a slider checks from `square`.
typedef struct MatePattern {
    uint8_t role; // NO_ROLE for no pattern
    uint8_t square;
    uint8_t via;
    bool is_double;
    bool is_discovered;
} MatePattern;

static inline uint32_t pattern_pack(MatePattern pattern) {
    return pattern.role | (uint32_t)pattern.square << 8 | (uint32_t)pattern.via << 16 |
           (uint32_t)pattern.is_double << 24 | (uint32_t)pattern.is_discovered << 25;
}

static inline MatePattern pattern_unpack(uint32_t packed) {
    return (MatePattern){(uint8_t)packed, (uint8_t)(packed >> 8), (uint8_t)(packed >> 16),
                         packed >> 24 & 1, packed >> 25 & 1};
}

// A task removes one defence against the check. Any piece does it by reaching the goal.
typedef struct PlanTask {
    RoleSquares goal;
    Square excluded; // the piece that is needed for the check, or NO_SQUARE
    int moves;       // to the goal, by the distance map
} PlanTask;

// A plan is a pattern with the tasks that would make it mate, and their estimated cost.
typedef struct MatePlan {
    MatePattern pattern;
    int cost;
    MacroMove approach; // the checking piece's moves before the last
    Square source;      // where it stands now
    int travel;         // the moves that it needs, the check included
    int backed_count;   // of the defenders with a slider behind them
    int first_cover;    // the tasks from here on cover flights
    int task_count;
    PlanTask tasks[MAX_TASKS];
} MatePlan;

// One position, with the masks and distance maps that all its plans share.
typedef struct Planner {
    TravelMasks masks;
    int moves_left;
    Random *random;
    int work; // to be charged to the budget: one plan counts as one node
    int map_count;
    DistanceMap maps[CACHED_MAPS];
} Planner;

static inline void planner_start(Planner *planner, const SeriesBoard *board, int moves_left,
                                 Random *random) {
    travel_masks_init(&planner->masks, board);
    planner->moves_left = moves_left;
    planner->random = random;
    planner->work = 1;
    planner->map_count = 1;
    distance_map_start(&planner->maps[0], &planner->masks, NO_SQUARE);
}

// The cached distance map of all pieces but `excluded`. A call that excludes another may replace
// it.
static inline DistanceMap *planner_map(Planner *planner, Square excluded) {
    for (int i = 0; i < planner->map_count; i++) {
        if (planner->maps[i].excluded == excluded) {
            return &planner->maps[i];
        }
    }
    planner->map_count = min_int(planner->map_count + 1, CACHED_MAPS);
    DistanceMap *map = &planner->maps[planner->map_count - 1];
    distance_map_start(map, &planner->masks, excluded);
    return map;
}

// Returns false if the pattern seems out of reach in the moves left, or costs `cutoff` or more.
#define plan_make SIMD_NAME(plan_make)
bool plan_make(Planner *planner, MatePattern pattern, int cutoff, MatePlan *plan);

enum { MAX_RANKED = 96 };

// The cheapest patterns, cheapest first.
typedef struct PatternRanking {
    int count;
    MatePattern patterns[MAX_RANKED];
    int costs[MAX_RANKED];
} PatternRanking;

// Asks for at most `wanted` patterns, of a cost below `cutoff` and within `margin` of the cheapest.
typedef struct RankingRequest {
    int wanted;
    int cutoff;
    int margin;
} RankingRequest;

#define patterns_rank SIMD_NAME(patterns_rank)
void patterns_rank(Planner *planner, const RankingRequest *request, PatternRanking *ranking);

// Much quicker: considers only the patterns that were ranked in a similar position.
#define patterns_rerank SIMD_NAME(patterns_rerank)
void patterns_rerank(Planner *planner, const RankingRequest *request, const PatternRanking *earlier,
                     PatternRanking *ranking);
