#include "losing/tables/shelf.h"

// Positions with a capture are not stored: each capture leads to a smaller ending.
static bool probe_captures(Tables *tables, const LosingBoard *board, Bits64 reached,
                           TableValue *value, Error *error) {
    LosingMoves captures;
    losing_list_reached(board, reached, BITS64_ALL, &captures);
    TableValue worst_reply = {WDL_WIN};
    for (int i = 0; i < captures.count && worst_reply.wdl != WDL_LOSS; i++) {
        LosingBoard after;
        TableValue reply;
        losing_board_play(board, captures.moves[i], &after);
        if (!SIMD_NAME(shelf_probe)(tables, &after, &reply, error)) {
            return false;
        }
        worst_reply = reply.wdl < worst_reply.wdl ? reply : worst_reply;
    }
    *value = value_before_move(worst_reply, true);
    return true;
}

bool SIMD_NAME(shelf_probe)(Tables *tables, const LosingBoard *board, TableValue *value,
                            Error *error) {
    Bits64 enemies = board->men.colors[opponent_of(board->side)];
    if (!enemies || !board->men.colors[board->side]) {
        *value = (TableValue){enemies ? WDL_WIN : WDL_LOSS};
        return true;
    }
    int men = bits64_count(losing_occupied(board));
    if (men > MAX_TABLE_MEN) {
        return FAIL(error, "the position has %d men, and tables have at most %d", men,
                    MAX_TABLE_MEN);
    }
    Bits64 reached = losing_reach(board, board->side).all;
    PawnTargets pawn_captures = losing_pawn_captures(board);
    if ((reached & enemies) | pawn_captures.first | pawn_captures.second) {
        return probe_captures(tables, board, reached, value, error);
    }
    Cell cell;
    if (!shelf_cell_unrolled(tables, placement_of(board), &cell, error)) {
        return false;
    }
    *value = value_of_cell(cell);
    return true;
}
