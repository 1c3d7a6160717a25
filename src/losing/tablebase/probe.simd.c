#include "losing/tablebase/probe.h"

// Positions with a capture are not stored: each capture leads to a smaller ending.
static bool probe_captures(Tablebase *tablebase, const LosingBoard *board, Bitboard reached,
                           TablebaseValue *value, Error *error) {
    LosingMoves captures;
    losing_list_reached(board, reached, BB_ALL, &captures);
    TablebaseValue worst_reply = {WDL_WIN};
    for (int i = 0; i < captures.count && worst_reply.wdl != WDL_LOSS; i++) {
        LosingBoard after;
        TablebaseValue reply;
        losing_board_play(board, captures.moves[i], &after);
        if (!SIMD_NAME(probe_board)(tablebase, &after, &reply, error)) {
            return false;
        }
        worst_reply = reply.wdl < worst_reply.wdl ? reply : worst_reply;
    }
    *value = value_before_move(worst_reply, true);
    return true;
}

bool SIMD_NAME(probe_board)(Tablebase *tablebase, const LosingBoard *board, TablebaseValue *value,
                            Error *error) {
    Bitboard enemies = board->men.colors[opponent_of(board->side)];
    if (!enemies || !board->men.colors[board->side]) {
        *value = (TablebaseValue){enemies ? WDL_WIN : WDL_LOSS};
        return true;
    }
    int men = bb_count(losing_occupied(board));
    if (men > MAX_TABLEBASE_MEN) {
        return FAIL(error, "the position has %d men, and tables have at most %d", men,
                    MAX_TABLEBASE_MEN);
    }
    Bitboard reached = losing_reach(board, board->side).all;
    PawnTargets pawn_captures = losing_pawn_captures(board);
    if ((reached & enemies) | pawn_captures.first | pawn_captures.second) {
        return probe_captures(tablebase, board, reached, value, error);
    }
    DtzEntry entry;
    if (!probe_entry_unrolled(tablebase, placement_of(board), &entry, error)) {
        return false;
    }
    *value = value_of_entry(entry);
    return true;
}
