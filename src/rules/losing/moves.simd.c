// The entry points of the move generator that LOSING_RULES calls, once for each SIMD path.
#include "rules/losing/moves.h"

uint64_t SIMD_NAME(losing_perft)(const LosingBoard *board, int depth) {
    LosingMoves list;
    losing_list_moves(board, &list);
    if (depth == 1) {
        return (uint64_t)list.count;
    }
    uint64_t count = 0;
    for (int i = 0; i < list.count; i++) {
        LosingBoard next;
        losing_board_play(board, list.moves[i], &next);
        count += depth == 2 ? (uint64_t)losing_count_moves(&next)
                            : SIMD_NAME(losing_perft)(&next, depth - 1);
    }
    return count;
}

void SIMD_NAME(losing_legal_moves)(const Position *position, Square to, MoveList *moves) {
    LosingBoard board = losing_board_of(position);
    LosingMoves list;
    Bitboard wanted = to == NO_SQUARE ? BB_ALL : bb_of(index64_of(to));
    losing_list_reached(&board, losing_reach(&board, board.side).all, wanted, &list);
    moves->count = losing_waiting_side_has_won(&board) ? 0 : list.count;
    for (int i = 0; i < moves->count; i++) {
        moves->moves[i] = losing_move_unpack(list.moves[i]);
    }
}
