#include "losing/tablebase/exits.h"

static Bitboard path_of(int from, int to) {
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        if (tables64.rays[from][direction] & bb_of(to)) {
            return attacks64_ray(from, bb_of(to), direction);
        }
    }
    return bb_of(to);
}

Groundwork *groundwork_new(Tablebase *tablebase, Error *error) {
    Groundwork *groundwork = calloc(1, sizeof *groundwork);
    if (!groundwork) {
        tablebase_close(tablebase);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    groundwork->tablebase = tablebase;
    for (int from = 0; from < 64; from++) {
        for (int to = 0; to < 64; to++) {
            groundwork->paths[from][to] = path_of(from, to);
        }
    }
    return groundwork;
}

void groundwork_free(Groundwork *groundwork) {
    for (int view = 0; view < VIEW_COUNT; view++) {
        free(groundwork->views[view]);
    }
    tablebase_close(groundwork->tablebase);
    free(groundwork);
}
