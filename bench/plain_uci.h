// As much of UCI as an opponent in `tremolo match` needs.
#pragma once

#include "base/clock.h"
#include "core/rules.h"

// What is left to spend on a turn.
typedef struct Allowance {
    Microseconds deadline;
    int64_t nodes;
} Allowance;

static inline bool allowance_is_spent(const Allowance *allowance) {
    return allowance->nodes < 0;
}

// Pays for one node, and returns false once the turn must end.
static inline bool allowance_spend(Allowance *allowance) {
    enum { NODES_BETWEEN_LOOKS = 16 };
    if (--allowance->nodes % NODES_BETWEEN_LOOKS == 0 && clock_now() >= allowance->deadline) {
        allowance->nodes = -1;
    }
    return !allowance_is_spent(allowance);
}

typedef struct Turn {
    int length;
    Move moves[MAX_SERIES];
} Turn;

typedef struct PlainEngine {
    const char *name;
    bool plays_only_series;

    // `turn` holds a random legal turn, to be replaced by a better one. NULL leaves it so.
    void (*improve)(void *context, const Position *position, Allowance *allowance, Turn *turn);
    void *context;
} PlainEngine;

// Answers standard input until it ends, and returns the exit status. Bad input ends it too.
int plain_uci_run(const PlainEngine *engine);
