// An input is the blocks of a solver's checkpoint. Whatever it holds, a search that goes on from it
// must not give a wrong verdict.
#include "fuzz/blocks.h"
#include "fuzz/searches.h"
#include "losing/solver/state.h"

static const SealedKind CHECKPOINT = {"TRMSOLVE", 4, "checkpoint"};

// White wins.
static const char FEN[] = "8/8/8/3k4/8/8/8/R7 w";

enum { NODES = 1000 };

// With `has_set`, from the middle of a draw search.
static void seed(bool has_set) {
    g_autofree char *path = g_build_filename(fuzz_folder(), "seed.checkpoint", NULL);
    Solver *solver;
    REQUIRE_SUCCESS((solver = solver_after(FEN, "", (SolverSetup){0}, &error)) &&
                    solver_solve(solver, endless_stop(), NODES, &error));
    solver_set_limits(solver, endless_stop(), NODES);
    REQUIRE_SUCCESS((!has_set || draw_search_run(&solver->draw_searches[WHITE], &solver->pool,
                                                 &solver->roots.queries[BLACK], NODES, 1 << 20,
                                                 &(DrawSearchEnd){0}, &error)) &&
                    solver_save(solver, path, &error));
    solver_free(solver);
    g_autoptr(GPtrArray) blocks = blocks_of_file(&CHECKPOINT, path);
    blocks_seed(blocks);
}

void fuzz_prepare(void) {
    seed(false);
    seed(true);
}

bool fuzz_read(Bytes input) {
    g_autoptr(GPtrArray) blocks = blocks_of_input(input);
    g_autoptr(GBytes) file = blocks_seal(&CHECKPOINT, blocks);
    g_autofree char *path = fuzz_file("input.checkpoint", bytes_of(file));
    Error error = {""};
    Solver *solver = solver_after(FEN, "", (SolverSetup){.checkpoint = path}, &error);
    bool has_run = solver && solver_solve(solver, endless_stop(), NODES, &error);
    Verdict verdict = has_run ? solver_report(solver)->verdict : VERDICT_UNKNOWN;
    REQUIRE(verdict == VERDICT_UNKNOWN || verdict == VERDICT_WIN);
    solver_free(solver);
    return fuzz_verdict(has_run, &error);
}
