// Ends a game early when both engines say how it will end.
#pragma once

#include "core/position.h"

typedef enum Claim { CLAIM_NOTHING, CLAIM_WIN, CLAIM_LOSS, CLAIM_LEVEL } Claim;

// What an engine's line of output says of the game, or `so_far` if it has no score for the best
// move.
Claim claim_in_line(const char *line, Claim so_far);

// All zeros is the start of a game.
typedef struct Consensus {
    Result claims[2]; // the latest, by colour
    int level_turns;  // in a row
} Consensus;

void consensus_hear(Consensus *consensus, Color speaker, Claim claim);

// RESULT_NONE while the game must go on.
Result consensus_result(const Consensus *consensus, const Position *position);
