// Works backwards from a check: what stands between it and mate, and how many moves that may take.
#pragma once

#include "series/mate/costs.h"
#include "series/route/route.h"

enum { MAX_TASKS = 10, CACHED_REACHES = 4 };

// A final check. In a double check, the piece comes from `via`, and uncovers another.
typedef struct Pattern {
    uint8_t role; // NO_ROLE for no pattern
    uint8_t square;
    uint8_t via;
    bool is_double;
} Pattern;

static inline uint32_t pattern_pack(Pattern pattern) {
    return pattern.role | (uint32_t)pattern.square << 8 | (uint32_t)pattern.via << 16 |
           (uint32_t)pattern.is_double << 24;
}

static inline Pattern pattern_unpack(uint32_t packed) {
    return (Pattern){(uint8_t)packed, (uint8_t)(packed >> 8), (uint8_t)(packed >> 16),
                     packed >> 24 != 0};
}

// One defence to remove, which any piece does by getting to the goal.
typedef struct Task {
    Destinations goal;
    Square excluded; // the piece that is needed for the check, or NO_SQUARE
    int moves;
} Task;

typedef struct Plan {
    Pattern pattern;
    int cost;
    Stride approach; // the checking piece's moves before the last
    int task_count;
    Task tasks[MAX_TASKS];
} Plan;

// One position, with what its plans share.
typedef struct Scene {
    Terrain terrain;
    int moves_left;
    Random *random;
    int work; // in nodes, each about that of one plan
    int reach_count;
    Reach reaches[CACHED_REACHES];
} Scene;

static inline void scene_start(Scene *scene, const SeriesBoard *board, int moves_left,
                               Random *random) {
    terrain_survey(&scene->terrain, board);
    scene->moves_left = moves_left;
    scene->random = random;
    scene->work = 1;
    scene->reach_count = 1;
    reach_start(&scene->reaches[0], &scene->terrain, NO_SQUARE);
}

// The Reach of all pieces but one. It lasts until one without another piece is asked for.
static inline Reach *scene_reach(Scene *scene, Square excluded) {
    for (int i = 0; i < scene->reach_count; i++) {
        if (scene->reaches[i].excluded == excluded) {
            return &scene->reaches[i];
        }
    }
    scene->reach_count = min_int(scene->reach_count + 1, CACHED_REACHES);
    Reach *reach = &scene->reaches[scene->reach_count - 1];
    reach_start(reach, &scene->terrain, excluded);
    return reach;
}

// Returns false if the pattern seems out of reach in the moves left, or costs `bar` or more.
#define plan_make SIMD_NAME(plan_make)
bool plan_make(Scene *scene, Pattern pattern, int bar, Plan *plan);
