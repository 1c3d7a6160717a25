#include "engine/levels.h"

#include "engine/engine.h"

// The first two are as in a SearchRequest.
typedef struct LevelLimits {
    int depth;
    int noise;
    int random_percent; // how often the turn's first move is random
    // A series' mate_horizon is at least this, and one move more with each success of the chance.
    // If it were fixed, the level that sees further would win every game.
    int mate_horizon;
    int further_percent;
} LevelLimits;

static const LevelLimits LOSING_LEVELS[MAX_LEVEL] = {
    {1, 400, 60}, {1, 230, 33}, {1, 150, 16}, {2, 100, 8}, {3, 60, 2}, {5, 30}, {7, 10}, {0},
};

static const LevelLimits TREMENDOUS_LEVELS[MAX_LEVEL] = {
    {1, 900, 22, 3, 60},
    {1, 700, 10, 4, 68},
    {1, 550, 4, 6, 76},
    {2, 420, 0, 9, 81},
    {4, 470},
    {6, 370},
    {8, 190},
    {0},
};

static const LevelLimits PROGRESSIVE_LEVELS[MAX_LEVEL] = {
    {1, 1600, 60, 1, 30},
    {1, 1000, 25, 2, 35},
    {1, 750, 15, 3, 42},
    {1, 400, 5, 4, 55},
    {2, 320, 0, 5, 67},
    {2, 80},
    {4, 40},
    {0},
};

static const LevelLimits *levels_of(const Rules *rules) {
    if (!rules->has_series) {
        return LOSING_LEVELS;
    }
    return rules->size == 16 ? TREMENDOUS_LEVELS : PROGRESSIVE_LEVELS;
}

void level_weaken(SearchRequest *request, MoveList *first_moves, int level, Random *random) {
    const LevelLimits *limits = levels_of(request->history->position.rules) + level - 1;
    request->noise = limits->noise;
    if (limits->depth && (!request->depth || limits->depth < request->depth)) {
        request->depth = limits->depth;
    }
    if (random_below(random, 100) < limits->random_percent) {
        first_moves->count = 1;
    }
    request->mate_horizon = limits->mate_horizon;
    while (limits->further_percent && random_below(random, 100) < limits->further_percent) {
        request->mate_horizon++;
    }
}
