#include "study/solving.h"

#include "losing/solver/solver.h"

enum { NODES_PER_MB = 1 << 15 };

bool solve_briefly(const Effort *effort, const History *history, Solved *solved, Error *error) {
    int most_mb = effort->max_hash_mb ? effort->max_hash_mb : USUAL_SOLVER_HASH_MB;
    int hash_mb = (int)min_int64((int64_t)(effort->nodes / NODES_PER_MB), most_mb);
    SolverSetup setup = {
        .history = history, .oracle = effort->oracle, .threads = 1, .hash_mb = hash_mb};
    Solver *solver = solver_new(&setup, error);
    bool is_done = solver && solver_solve(solver, effort->stop, effort->nodes, error);
    if (is_done) {
        const SolverReport *report = solver_report(solver);
        if (report->verdict != VERDICT_UNKNOWN && report->verdict == effort->shortens) {
            is_done = solver_shorten(solver, effort->stop, effort->nodes, error);
        }
        *solved = (Solved){report->verdict, losing_move_unpack(report->move), report->plies};
    }
    if (is_done && effort->proof_sink.take && solver_proof(solver)) {
        effort->proof_sink.take(effort->proof_sink.context, solver_free_but_proof(solver));
    } else {
        solver_free(solver);
    }
    return is_done;
}
