// A position that a proof is about, with as much of its past as can matter.
#pragma once

#include "losing/proof/goal.h"

typedef struct Claim {
    // Moves lead from `start` to the position only where some position has occurred twice since
    // the last capture or pawn move, so that it would draw the next time.
    Position start;
    int lead_length;
    LosingMove lead[LAST_CLOCK];
    Verdict verdict;
} Claim;

// The positions that have occurred twice before the claim's own.
typedef struct Repeats {
    int count;
    LosingBoard boards[LAST_CLOCK / 2];
} Repeats;

// About the position at the end of a game of Losing Chess, with no verdict yet.
Claim claim_of(const History *history);

// Whether the lead is legal, and has no capture or pawn move.
bool claim_has_sound_lead(const Claim *claim);

// Whether one of them has the claim's position, clock and past, whatever its verdict.
bool claims_have_position(const Claim *claims, int count, const Claim *claim);

Position claim_position(const Claim *claim);

void claim_find_repeats(const Claim *claim, Repeats *repeats);

// What must be shown for the verdict. Returns the number of goals.
int claim_goals(const Claim *claim, Goal goals[2]);

bool repeats_have(const Repeats *repeats, const LosingBoard *board);

// Whether play from here might still run into one, which tables and other proofs know nothing of.
static inline bool repeats_are_near(const Repeats *repeats, const LosingBoard *board) {
    const LosingBoard *repeated = repeats->boards;
    return repeats->count && board->men.pawns == repeated->men.pawns &&
           bb_count(losing_occupied(board)) == bb_count(losing_occupied(repeated));
}
