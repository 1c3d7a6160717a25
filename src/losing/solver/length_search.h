// The length search finds the least number of plies in which one side, the attacker, can force a
// win. Unlike df-pn's, its failures are proofs: it heeds stalemates, the fifty-move rule and the
// game's repetitions, and prunes only by bounds that always hold. length_search.simd.c has the
// method.
#pragma once

#include "base/stop.h"
#include "losing/nnue/network.h"
#include "losing/proof/proof.h"

enum { MAX_LENGTH_PLIES = 400, NO_WIN_PLIES = 30000 };

// Everything that it points to must outlive the search.
typedef struct LengthSetup {
    LosingBoard board;
    int clock;
    Color attacker;
    const RepeatedBoards *repeats;
    Tablebase *tablebase; // or NULL
    const Network *network;
    int threads;
    size_t bytes; // of the transposition table, at most
} LengthSetup;

typedef struct LengthBounds {
    int least_plies; // no win takes fewer; NO_WIN_PLIES if there is none at all
    bool is_won;     // in just so many
    uint64_t nodes;  // so far
} LengthBounds;

typedef struct LengthSearch LengthSearch;

LengthSearch *length_search_new(const LengthSetup *setup, Error *error);

// NULL is allowed.
void length_search_free(LengthSearch *search);

// Iterative deepening, until it finds the win, rules out one within `plies` or MAX_LENGTH_PLIES, or
// has spent so many nodes more. It may be called again to go on.
bool length_search_deepen(LengthSearch *search, int plies, const Stop *stop, uint64_t nodes,
                          LengthBounds *bounds, Error *error);

// Once it is won: a checked proof of the claim, with just that length. `*proof` stays NULL if the
// stop comes first. So it does if the win needs two moves in one position, for different
// fifty-move clocks, as a proof has room for only one.
bool length_search_prove(LengthSearch *search, const ProofClaim *claim, const Stop *stop,
                         Proof **proof, Error *error);
