// The killer heuristic, with whole mating lines for moves. A mate that refutes one series often
// refutes its siblings, and replaying it costs far less than finding it again.
#pragma once

#include "series/mate/searches.h"

enum { MAX_KILLERS = 32 };

typedef struct KillerMate {
    int length;
    Move moves[MAX_BEAM_MOVES];
} KillerMate;

// The opponent's mates that refuted earlier series, most recently used first. A zeroed one is
// empty.
typedef struct KillerMates {
    int count;
    int used; // how many have been added or promoted since this was last set to 0
    KillerMate items[MAX_KILLERS];
} KillerMates;

void killers_add(KillerMates *killers, const MoveLine *mate);

// Moves one to the front.
void killers_promote(KillerMates *killers, int index);

// Whether one of the mates works on this board too.
bool killers_refute(KillerMates *killers, SeriesWorker *worker, const SeriesBoard *board,
                    MoveLine *mate);
