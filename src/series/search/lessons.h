// What the mates that refuted some series teach about the others.
#pragma once

#include "series/eval/guide.h"
#include "series/mate/hunt.h"

enum { MAX_LESSONS = 32 };

typedef struct Lesson {
    int length;
    Move moves[MAX_HUNT_MOVES];
} Lesson;

// All zeros is an empty one. The latest to have worked comes first.
typedef struct Lessons {
    int count;
    Lesson items[MAX_LESSONS];
} Lessons;

void lessons_add(Lessons *lessons, const Line *mate);

// Whether one of the mates works on this board too.
bool lessons_refute(Lessons *lessons, Workbench *bench, const SeriesBoard *board, Line *mate);

// Makes the defender's guide favour taking the pieces of those mates, and standing in their way.
void lessons_advise(const Lessons *lessons, const SeriesBoard *board, int bonus, Guide *guide);
