#include "server/engines/inquiry.h"

#include "io/solver_json.h"
#include "losing/solver/solver.h"
#include "server/engines/archive.h"
#include "server/engines/look_up.h"

// The solver consults each at every node, so it gets only the latest.
enum { PROOFS_FOR_SOLVER = 4 };

json_t *inquiry_look_up(const Inquiry *inquiry, Error *error) {
    Loan loan;
    if (!archive_lend(inquiry->archive, MAX_KEPT_PROOFS, &loan, error)) {
        return NULL;
    }
    Oracle oracle = oracle_of(inquiry->tablebase, loan_known(&loan));
    json_t *answer = look_up_json(inquiry->history, &oracle, error);
    loan_give_back(&loan);
    return answer;
}

static void pass_on(void *context, const SolverReport *report) {
    const Inquiry *inquiry = context;
    inquiry->progress(inquiry->context, solver_json(report));
}

static json_t *solve(Inquiry inquiry, ProofSet known, Error *error) {
    SolverSetup setup = {.history = inquiry.history,
                         .oracle = oracle_of(inquiry.tablebase, known),
                         .threads = 1,
                         .hash_mb = inquiry.hash_mb,
                         .report = pass_on,
                         .context = &inquiry};
    Solver *solver = solver_new(&setup, error);
    if (!solver) {
        return NULL;
    }
    pass_on(&inquiry, solver_report(solver)); // tells the client that the wait is over
    bool is_done = solver_solve(solver, inquiry.stop, inquiry.nodes, error);
    json_t *answer = is_done ? solver_json(solver_report(solver)) : NULL;
    Proof *proof = solver_free_but_proof(solver);
    if (proof) {
        archive_add(inquiry.archive, proof);
    }
    return answer;
}

json_t *inquiry_solve(const Inquiry *inquiry, Error *error) {
    Loan loan;
    if (!archive_lend(inquiry->archive, PROOFS_FOR_SOLVER, &loan, error)) {
        return NULL;
    }
    json_t *answer = solve(*inquiry, loan_known(&loan), error);
    loan_give_back(&loan);
    return answer;
}
