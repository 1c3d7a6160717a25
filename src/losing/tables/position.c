#include "losing/tables/position.h"

#include "rules/losing/rules.h"

bool tables_probe_position(Tables *tables, const Position *position, TableValue *value,
                           TableMoves *ranked, Error *error) {
    if (position->rules != &LOSING_RULES) {
        return FAIL(error, "only Losing Chess has endgame tables");
    }
    LosingBoard board = losing_board_of(position);
    return tables_probe(tables, &board, value, error) &&
           tables_rank_moves(tables, &board, ranked, error);
}
