#include "study/quick_solve.h"

#include <math.h>

#include "losing/solver/shorten.h"

enum { NODES_PER_MB = 1 << 15 };

// One move that wins is enough, but all must lose.
static float win_odds(const SolverReport *report) {
    const float most = 1e9F; // for proof numbers that are infinite
    float to_win = most;
    float to_lose = 0;
    for (int i = 0; i < report->move_count; i++) {
        to_win = fminf(to_win, report->moves[i].to_win);
        to_lose += report->moves[i].to_lose;
    }
    return (1 + fminf(to_lose, most)) / (1 + to_win);
}

bool quick_solve(const QuickSolveRequest *request, const History *history, QuickSolveResult *solved,
                 Error *error) {
    int most_mb = request->max_hash_mb ? request->max_hash_mb : USUAL_SOLVER_HASH_MB;
    int hash_mb = (int)min_int64((int64_t)(request->nodes / NODES_PER_MB), most_mb);
    SolverSetup setup = {
        .history = history, .oracle = request->oracle, .threads = 1, .hash_mb = hash_mb};
    Solver *solver = solver_new(&setup, error);
    bool is_done = solver && solver_solve(solver, request->stop, request->nodes, error);
    if (is_done) {
        const SolverReport *report = solver_report(solver);
        if (report->verdict != VERDICT_UNKNOWN && report->verdict == request->shortens) {
            is_done = solver_shorten(solver, request->stop, request->nodes, error);
        }
        *solved = (QuickSolveResult){report->verdict, losing_move_unpack(report->move),
                                     report->plies, report->is_lower_bound, win_odds(report)};
    }
    if (is_done && request->proof_sink.take && solver_proof(solver)) {
        request->proof_sink.take(request->proof_sink.context, solver_free_but_proof(solver));
    } else {
        solver_free(solver);
    }
    return is_done;
}
