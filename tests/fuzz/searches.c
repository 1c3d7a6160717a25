#include "fuzz/searches.h"

#include "fuzz/fuzz.h"
#include "losing/tablebase/job.h"
#include "notation/fen.h"
#include "notation/move_reader.h"

const Stop *endless_stop(void) {
    static const Stop STOP = {.last_start = NEVER, .deadline = NEVER};
    return &STOP;
}

void build_small_tables(void) {
    TablebaseJob job = {fuzz_folder(), MIN_TABLE_MEN, .threads = 1, .stop = endless_stop()};
    REQUIRE_SUCCESS(tablebase_build(&job, &(TablebaseProgress){0}, &error));
}

static History history_after(const char *fen, const char *moves) {
    Position start;
    History history = {0};
    REQUIRE_SUCCESS(fen_read(NULL, fen, &start, &error));
    history_start(&history, &start);
    REQUIRE_SUCCESS(moves_play(&history, moves, &error));
    return history;
}

Solver *solver_after(const char *fen, const char *moves, SolverSetup setup, Error *error) {
    History history = history_after(fen, moves);
    setup.history = &history;
    setup.threads = 1;
    setup.hash_mb = 1;
    Solver *solver = solver_new(&setup, error);
    history_free(&history);
    return solver;
}
