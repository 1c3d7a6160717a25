#include "losing/tables/exits.h"

static Bits64 path_of(int from, int to) {
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        if (tables64.rays[from][direction] & bits64_of(to)) {
            return attacks64_ray(from, bits64_of(to), direction);
        }
    }
    return bits64_of(to);
}

Groundwork *groundwork_new(Tables *tables, Error *error) {
    Groundwork *groundwork = calloc(1, sizeof *groundwork);
    if (!groundwork) {
        tables_close(tables);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    groundwork->tables = tables;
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
    tables_close(groundwork->tables);
    free(groundwork);
}
