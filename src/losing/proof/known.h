// Looks positions up in a set of proofs. Like the tables, proofs know nothing of a game's past, but
// whoever follows a win never repeats a position.
#pragma once

#include "losing/proof/proof.h"

typedef struct Known {
    const Proof *const *proofs;
    int count;
} Known;

typedef struct Finding {
    const Proof *proof;
    uint32_t number; // of the case
    int limit;       // see goal.h
    int plies;       // see ProofNode
    bool needs_tables;
} Finding;

// Finds the goal at this clock; of several wins, the shortest.
bool known_find(Known known, const LosingBoard *board, Goal goal, int clock, Finding *finding);

// Unless the verdict is unknown, `finding` is the winner's or, in a draw, the mover's.
Verdict known_verdict(Known known, const LosingBoard *board, int clock, Finding *finding);

typedef struct KnownMove {
    LosingMove move;
    Verdict verdict; // for the side that makes it; unknown if it leaves the proofs
    int plies;       // of a win or a loss, this move included
    bool needs_tables;
    uint32_t size; // positions in the proof after it
} KnownMove;

typedef struct KnownMoves {
    int count;
    KnownMove moves[MAX_LOSING_MOVES];
} KnownMoves;

// Lists every legal move, best first: wins from the shortest, draws, unknown moves, and losses from
// the toughest, which lasts longest and then has the largest proof.
bool known_rank_moves(Known known, const LosingBoard *board, int clock, KnownMoves *ranked,
                      Error *error);
