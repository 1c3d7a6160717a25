#pragma once

#include "game/game.h"
#include "losing/proof/proof.h"

typedef struct ProofExport {
    int depth; // in plies
    int max_moves;
    // On return: the depth that was written, and whether `max_moves` made it less than was asked.
    int written_depth;
    bool is_cut;
} ProofExport;

// Replaces `game` by the subproof of `position` as a tree of variations, with transpositions
// written out. The main line follows the longest defence. A line of a draw ends where it repeats a
// position. A proof in parts needs its finder.
bool proof_export(const Proof *proof, const Position *position, ProofExport *request, Game *game,
                  Error *error);
