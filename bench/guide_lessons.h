// What the mate beam's guide learns from: layers of beams that found a mate, in positions from
// self-play whose series are cut ever shorter.
#pragma once

#include <glib.h>

#include "series/mate/guide.h"

enum { MAX_GOOD = 6, MAX_LESSON = 48 };

typedef struct Example {
    GuideInputs inputs;
    int cost; // of its plan
} Example;

// A sample of one layer. The first `good_count` led to the mate, and the others did not.
typedef struct Lesson {
    int good_count;
    int count;
    Example examples[MAX_LESSON];
} Lesson;

// Plays one game, and appends the lessons that beams of `width` draw from it with that guide.
// Returns how many mates they found.
int lessons_gather(GArray *lessons, const MateGuide *guide, int width, Random *random);
