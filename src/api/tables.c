#include "api/handles.h"
#include "losing/tablebase/tablebase.h"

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
