// "Is this series safe?": the mate that a side allows in the opponent's next series, or how far it
// is proved to allow none, and the opponent's threats.
#pragma once

#include "study/mate_core.h"

enum {
    MAX_THREATS = 3,
    THREAT_HORIZON = 2, // how much longer the opponent's series after the next is
};

typedef struct Safety {
    Position position; // at the start of the opponent's next series
    MateAnswer answer; // on a mate in that series
    // Mates that end with different pieces, the shortest first. Each is without waiting moves, and
    // may be up to THREAT_HORIZON moves too long for the series. The list proves nothing.
    int threat_count;
    MoveLine threats[MAX_THREATS];
} Safety;

// The start of the series that `defender` has to fear at the end of a line. If that side is to
// move, the position is taken as it stands, as if the rest of its series were left out. It fails if
// the game is over, if the defender has a check to answer, or if the opponent's series has begun.
bool safety_next_series(const History *line, Color defender, Position *next, Error *error);

// Judges that series, and fails likewise. `limits` has no position, and its nodes are for the
// search that settles the verdict; the searches before it take about as many again at most.
bool safety_judge(const History *line, Color defender, const MateRequest *limits, Safety *safety,
                  Error *error);

// The position in which a threat is a legal series.
static inline Position safety_threat_start(const Safety *safety, const MoveLine *threat) {
    return position_with_moves_left(safety->position, threat->length);
}
