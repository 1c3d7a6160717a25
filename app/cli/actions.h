// The first operand of a command that does several jobs, as in "tremolo proof verify".
#pragma once

#include <limits.h>

#include "base/error.h"

enum { NO_ACTION = -1, ANY_OPERANDS = INT_MAX };

typedef struct Action {
    const char *name;
    const char *usage;
    int least_operands; // after its name
    int most_operands;
    bool writes; // and so needs --out, which the others refuse
} Action;

// Returns the index in `actions`, which end with a NULL name, or NO_ACTION for bad usage.
int actions_choose(const char *command, const Action *actions, char **operands, bool has_out,
                   Error *error);
