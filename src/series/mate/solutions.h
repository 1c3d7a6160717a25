// Lists every mate of a series, so that a composer can find duals.
#pragma once

#include "series/mate/finder.h"

// The same moves in another order are the same solution.
typedef struct Solution {
    size_t first_move; // in the list's `moves`
    int length;
    int64_t orders; // at least so many, in a list that is not complete
} Solution;

// All zeros is a list that may be filled or freed.
typedef struct Solutions {
    MateAnswer answer;
    bool is_complete;
    Solution *items; // the shortest first, as far as the list is complete
    size_t count;
    size_t capacity;
    Move *moves;
    size_t move_count;
    size_t move_capacity;
} Solutions;

// With `wants_shortest`, lists only the shortest. It fails only when memory runs out.
bool solutions_find(const MateRequest *request, Solutions *solutions, Error *error);

void solutions_free(Solutions *solutions);
