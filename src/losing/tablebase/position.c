#include "losing/tablebase/position.h"

#include "rules/losing/rules.h"

bool tablebase_probe_position(Tablebase *tablebase, const Position *position, TablebaseValue *value,
                              TablebaseMoves *ranked, Error *error) {
    if (position->rules != &LOSING_RULES) {
        return FAIL(error, "only Losing Chess has endgame tables");
    }
    LosingBoard board = losing_board_of(position);
    return tablebase_probe(tablebase, &board, value, error) &&
           tablebase_rank_moves(tablebase, &board, ranked, error);
}
