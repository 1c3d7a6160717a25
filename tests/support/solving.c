#include "support/solving.h"

#include "losing/proof/file.h"

Solver *solver_for(const char *fen, const char *moves, SolverSetup setup) {
    History history = history_of(position_of(fen), moves);
    setup.history = &history;
    setup.hash_mb = setup.hash_mb ? setup.hash_mb : TEST_HASH_MB;
    Solver *solver;
    ASSERT_SUCCEEDS(solver = solver_new(&setup, &error));
    history_free(&history);
    return solver;
}

const SolverReport *solve_within(Solver *solver, uint64_t nodes) {
    Stop stop;
    stop_reset(&stop);
    ASSERT_SUCCEEDS(solver_solve(solver, &stop, nodes, &error));
    return solver_report(solver);
}

Proof *reread(const Proof *proof, Tablebase *tables, Error *error) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    assert_true(file && proof_write(file, proof, error));
    fclose(file);
    Proof *copy = proof_load_bytes(bytes, size, (ProofMeans){tables}, error);
    free(bytes);
    return copy;
}

Proof *proof_for(const char *fen, const char *moves, SolverSetup setup) {
    Solver *solver = solver_for(fen, moves, setup);
    assert_int_not_equal(solve_within(solver, AMPLE_NODES)->verdict, VERDICT_UNKNOWN);
    Proof *proof;
    ASSERT_SUCCEEDS(proof = reread(solver_proof(solver), setup.oracle.tablebase, &error));
    solver_free(solver);
    return proof;
}
