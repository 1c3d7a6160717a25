// The tables, the solver and proofs.
#include "api/api.h"
#include "losing/proof/file.h"
#include "losing/solver/solver.h"
#include "notation/coordinates.h"

// The handle is the Tablebase itself, under its public name.
trm_tables *trm_tables_open(const char *directory, trm_error *error) {
    Error cause;
    Tablebase *tables = tablebase_open(directory ? directory : "", USUAL_TABLE_CACHE_MB, &cause);
    return tables ? (trm_tables *)tables : api_fail(error, &cause);
}

void trm_tables_free(trm_tables *tables) {
    tablebase_close((Tablebase *)tables);
}

char *trm_tables_probe(trm_tables *tables, const trm_game *game, int *wdl, int *dtz,
                       trm_error *error) {
    const Position *position = &game->game.main_line.position;
    TablebaseValue value;
    TablebaseMoves ranked;
    Error cause;
    if (!tablebase_probe_position((Tablebase *)tables, position, &value, &ranked, &cause)) {
        return api_fail(error, &cause);
    }
    if (wdl) {
        *wdl = value.wdl;
    }
    if (dtz) {
        *dtz = value.dtz;
    }
    Move best = losing_move_unpack(ranked.count ? ranked.moves[0].move : 0);
    return api_join_moves(position, &best, ranked.count > 0, TRM_COORDINATES, error);
}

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

typedef struct SolverCall {
    trm_solver *handle;
    uint64_t nodes;
    bool is_done;
    Error cause;
} SolverCall;

static void solve(void *context) {
    SolverCall *call = context;
    call->is_done =
        solver_solve(call->handle->solver, &call->handle->stop, call->nodes, &call->cause);
}

// Into zeroed room, which stays empty for no move.
static void write_move(char text[8], LosingMove move) {
    if (move) {
        MoveText written = coordinates_write(losing_move_unpack(move));
        memcpy(text, written.text, strnlen(written.text, 7));
    }
}

bool trm_solver_solve(trm_solver *solver, double seconds, uint64_t nodes, trm_solution *solution,
                      trm_error *error) {
    if (!api_limit_time(&solver->stop, seconds, error)) {
        return false;
    }
    SolverCall call = {solver, nodes};
    api_search(solve, &call);
    stop_reset(&solver->stop);
    if (!call.is_done) {
        return api_fail(error, &call.cause);
    }
    const SolverReport *report = solver_report(solver->solver);
    *solution =
        (trm_solution){(trm_verdict)report->verdict,
                       .wins_in = moves_of_plies(report->plies, report->verdict == VERDICT_WIN),
                       .nodes = report->nodes};
    write_move(solution->move, report->move);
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

typedef struct ProofCall {
    const char *path;
    Tablebase *tablebase;
    Proof *proof;
    Error cause;
} ProofCall;

static void check_proof(void *context) {
    ProofCall *call = context;
    call->proof = proof_load(call->path, call->tablebase, &call->cause);
}

// The handle is the Proof itself, under its public name.
trm_proof *trm_proof_check(const char *path, trm_tables *tables, trm_error *error) {
    ProofCall call = {path ? path : "", (Tablebase *)tables};
    api_search(check_proof, &call);
    return call.proof ? (trm_proof *)call.proof : api_fail(error, &call.cause);
}

void trm_proof_free(trm_proof *proof) {
    proof_free((Proof *)proof);
}

int trm_proof_claim_count(const trm_proof *proof) {
    return ((const Proof *)proof)->raw.claim_count;
}

static trm_game *game_of_claim(const ProofClaim *claim, trm_error *error) {
    trm_game *handle = calloc(1, sizeof *handle);
    if (!handle) {
        return api_fail_memory(error);
    }
    Error cause;
    bool is_made = game_start(&handle->game, &claim->start, &cause);
    for (int i = 0; is_made && i < claim->prior_count; i++) {
        is_made = game_play(&handle->game, losing_move_unpack(claim->prior_moves[i]), &cause);
    }
    if (!is_made) {
        trm_game_free(handle);
        return api_fail(error, &cause);
    }
    return handle;
}

trm_game *trm_proof_claim(const trm_proof *proof, int index, trm_claim *claim, trm_error *error) {
    const Proof *checked = (const Proof *)proof;
    if (index < 0 || index >= checked->raw.claim_count) {
        Error cause;
        error_set(&cause, "index: expected 0 to %d", checked->raw.claim_count - 1);
        return api_fail(error, &cause);
    }
    const ProofClaim *stated = &checked->raw.claims[index];
    if (claim) {
        uint32_t number = proof_root(checked, stated);
        const ProofNode *root = &checked->nodes[number];
        bool has_winner = stated->verdict != VERDICT_DRAW;
        *claim = (trm_claim){
            (trm_verdict)stated->verdict,
            .wins_in = has_winner ? moves_of_plies(root->plies, stated->verdict == VERDICT_WIN) : 0,
            .is_at_least = has_winner && proof_is_lower_bound(root, claim_position(stated).clock),
            .needs_tables = checked->table_leaves > 0,
            .positions = checked->size,
        };
        write_move(claim->move, proof_move(checked, number));
    }
    return game_of_claim(stated, error);
}
