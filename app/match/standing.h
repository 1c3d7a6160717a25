// The tally of a match's finished games.
#pragma once

#include "game/game.h"
#include "match/fault.h"
#include "match/settings.h"

// All zeros is the standing before the first game. Points are the first engine's, in halves.
typedef struct Standing {
    int games;
    int by_points[3];
    int by_result[RESULT_DRAW + 1];
    int pairs_by_points[5];
    int unpaired_by_points[3]; // games whose twin is yet to be finished
    int faults[ENGINE_COUNT][FAULT_COUNT];
    int64_t turns; // with those of the openings
    struct {
        bool is_finished;
        uint8_t points;
    } entries[MAX_MATCH_GAMES];
} Standing;

// Counts a game, which has a result and was not counted before.
void standing_add(Standing *standing, int index, const Game *game);
