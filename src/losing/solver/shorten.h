// The solver's questions about the length of a win. Two searches take turns at them. Df-pn with a
// bound on the plies finds short wins far beyond the other's reach, but its failures prove nothing.
// The length search (length_search.h) is exact, and alone gives `none_within` and `is_shortest`.
//
// The limits are those of solver_solve.
#pragma once

#include "losing/solver/length_search.h"
#include "losing/solver/solver.h"

// A solver's state in these searches. It starts zeroed.
typedef struct Shortening {
    LengthSearch *search; // NULL until it is needed
    LengthBounds bounds;
    int dfpn_plies;         // within which df-pn has last found a win, or 0
    int hopeless_plies;     // below which df-pn sees no way
    bool wants_sure_length; // a proof whose length is only a lower bound is of no use
} Shortening;

// After a win or a loss: looks for shorter proofs by df-pn alone, until it sees no way to one.
bool solver_shorten(Solver *solver, const Stop *stop, uint64_t nodes, Error *error);

// The same by both searches, until the win is proved to be the shortest. Without a deadline or
// a limit of nodes, it gives that up a few seconds after df-pn has.
bool solver_find_shortest(Solver *solver, const Stop *stop, uint64_t nodes, Error *error);

// In place of solver_solve: searches until the side to move is proved to win in at most so many of
// its moves, or not to. Any other verdict that turns up is reported with its proof.
bool solver_solve_within(Solver *solver, int moves, const Stop *stop, uint64_t nodes, Error *error);

static inline bool report_wins_within(const SolverReport *report, int moves) {
    return report->verdict == VERDICT_WIN && !report->is_lower_bound && report->plies <= 2 * moves;
}

// Makes a report the answer to that question, which is a win or unknown.
void report_keep_within(SolverReport *report, int moves);
