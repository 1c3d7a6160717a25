// What the tests of the solver and of proofs share.
#pragma once

#include "losing/solver/shorten.h"
#include "support/support.h"

#define START "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1"

// The rook wins in about twenty quiet moves, and two kings draw.
#define ROOK_ENDING(clock) "8/8/8/3k4/8/8/8/R7 w - - " #clock " 1"
#define KINGS "8/8/8/3k4/8/8/8/K7 w - - 0 1"

enum { TEST_HASH_MB = 32, AMPLE_NODES = 20000000 };

// With one thread and TEST_HASH_MB, unless the setup says otherwise. The caller frees it.
Solver *solver_for(const char *fen, const char *moves, SolverSetup setup);

const SolverReport *solve_within(Solver *solver, uint64_t nodes);

// The caller frees it.
Proof *proof_for(const char *fen, const char *moves, SolverSetup setup);

// Writes a proof, with the right checksums whatever it holds, and reads it back.
Proof *reread(const Proof *proof, Tablebase *tables, Error *error);
