// What the mates that refuted some series teach about the others.
#pragma once

#include "series/eval/guide.h"
#include "series/mate/seeker.h"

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

// Whether one of the mates works on this board too.
bool lessons_refute(Lessons *lessons, Workbench *bench, const SeriesBoard *board, Line *mate);

// Tries the lessons, and then the hunt, and learns a mate that is new. A seeker that has been
// started on the same hunt may prove that there is none; it may be NULL.
MateVerdict lessons_test(Lessons *lessons, Workbench *bench, const HuntRequest *hunt,
                         Seeker *seeker, Line *mate);

// Makes the defender's guide favour taking the pieces of those mates, and standing in their way.
void lessons_advise(const Lessons *lessons, const SeriesBoard *board, int bonus, Guide *guide);
