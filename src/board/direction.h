// The eight lines and the eight knight jumps, for boards of either size.
#pragma once

#include <stdbool.h>

#define FOR_EACH_DIRECTION(name) _Pragma("GCC unroll 8") for (int(name) = 0; (name) < 8; (name)++)

enum { DIRECTION_COUNT = 8, NO_DIRECTION = 255 };

typedef struct Step {
    int files;
    int ranks;
} Step;

// The first four lead to higher squares, and the last four are their opposites.
static const Step LINE_STEPS[DIRECTION_COUNT] = {{0, 1},  {1, 1},   {1, 0},  {-1, 1},
                                                 {0, -1}, {-1, -1}, {-1, 0}, {1, -1}};

static const Step KNIGHT_STEPS[DIRECTION_COUNT] = {{1, 2},   {2, 1},   {-1, 2}, {-2, 1},
                                                   {-1, -2}, {-2, -1}, {1, -2}, {2, -1}};

static inline bool direction_ascends(int direction) {
    return direction < 4;
}

static inline bool direction_is_diagonal(int direction) {
    return direction & 1;
}

static inline int direction_opposite(int direction) {
    return direction ^ 4;
}

static inline Step step_times(Step step, int times) {
    return (Step){step.files * times, step.ranks * times};
}
