#include "losing/solver/solver.h"

#include "api/handles.h"
#include "losing/proof/file.h"
#include "notation/coordinates.h"

_Static_assert((int)TRM_WIN == VERDICT_WIN && (int)TRM_LOSS == VERDICT_LOSS &&
                   (int)TRM_DRAW == VERDICT_DRAW,
               "verdicts are passed on as they are");

struct trm_solver {
    Solver *solver;
    Stop stop;
};

trm_solver *trm_solver_new(const trm_game *game, trm_tables *tables, int threads, int megabytes,
                           trm_error *error) {
    Error cause;
    if (megabytes < 0 || megabytes > MAX_HASH_MB) {
        error_set(&cause, "megabytes: expected 0 to %d", MAX_HASH_MB);
        return api_fail(error, &cause);
    }
    trm_solver *handle = calloc(1, sizeof *handle);
    if (!handle) {
        return api_fail_memory(error);
    }
    stop_reset(&handle->stop);
    SolverSetup setup = {&game->game.main_line, oracle_of((Tablebase *)tables, (ProofSet){0}),
                         .threads = threads,
                         .hash_mb = megabytes ? megabytes : USUAL_SOLVER_HASH_MB};
    handle->solver = solver_new(&setup, &cause);
    if (!handle->solver) {
        free(handle);
        return api_fail(error, &cause);
    }
    return handle;
}

void trm_solver_free(trm_solver *solver) {
    if (solver) {
        solver_free(solver->solver);
        free(solver);
    }
}

bool trm_solver_solve(trm_solver *solver, double seconds, uint64_t nodes, trm_solution *solution,
                      trm_error *error) {
    if (!api_limit_time(&solver->stop, seconds, error)) {
        return false;
    }
    Error cause;
    bool is_done = solver_solve(solver->solver, &solver->stop, nodes, &cause);
    stop_reset(&solver->stop);
    if (!is_done) {
        return api_fail(error, &cause);
    }
    const SolverReport *report = solver_report(solver->solver);
    *solution =
        (trm_solution){(trm_verdict)report->verdict,
                       .wins_in = moves_of_plies(report->plies, report->verdict == VERDICT_WIN),
                       .nodes = report->nodes};
    if (report->move) {
        MoveText move = coordinates_write(losing_move_unpack(report->move));
        memcpy(solution->move, move.text, strnlen(move.text, sizeof solution->move - 1));
    }
    return true;
}

void trm_solver_stop(trm_solver *solver) {
    solver->stop.requested = true;
}

bool trm_solver_save_proof(const trm_solver *solver, const char *path, trm_error *error) {
    const Proof *proof = solver_proof(solver->solver);
    Error cause = {"there is no proof yet"};
    return (proof && proof_check_replaceable(path, proof->raw.claims, 1, &cause) &&
            proof_save(path, proof, &cause)) ||
           api_fail(error, &cause);
}
