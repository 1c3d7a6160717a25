// The part of the evaluation that comes from the mate finder's plans: how near each side is to
// mate.
#pragma once

#include "series/eval/weights.h"
#include "series/mate/patterns.h"

typedef struct Danger {
    int penalty;
    Ranking patterns; // the opponent's cheapest, to be the suspects of similar positions
} Danger;

typedef struct DangerRequest {
    const Weights *weights;
    const SeriesBoard *board;
    Color player;
    int series;              // the number of the player's
    const Ranking *suspects; // the only patterns to consider, or NULL for all
} DangerRequest;

// What the player has to fear from the next series, if the present one ended with the pieces as
// they stand. The scene is only room to work in.
#define safety_danger SIMD_NAME(safety_danger)
void safety_danger(const DangerRequest *request, Scene *scene, Danger *danger);

// The whole evaluation of a finished series, for its player.
#define safety_evaluate SIMD_NAME(safety_evaluate)
int safety_evaluate(const Weights *weights, const SeriesBoard *end, Scene *scene);
