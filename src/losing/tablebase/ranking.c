#include "losing/tablebase/value.h"

// Between equal moves, such as two winning captures, the position after them decides.
static int64_t move_merit(TablebaseValue value, TablebaseValue after) {
    return (int64_t)value_merit(value) * INT32_MAX - value_merit(after);
}

bool tablebase_rank_moves(Tablebase *tablebase, const LosingBoard *board, TablebaseMoves *ranked,
                          Error *error) {
    TablebaseValue own;
    ranked->count = 0;
    if (!tablebase_probe(tablebase, board, &own, error)) {
        return false;
    }
    if (losing_waiting_side_has_won(board)) {
        return true;
    }
    LosingMoves legal;
    losing_list_moves(board, &legal);
    int64_t merits[MAX_TABLE_MOVES];
    for (int i = 0; i < legal.count; i++) {
        LosingBoard next;
        TablebaseValue after;
        losing_board_play(board, legal.moves[i], &next);
        if (!tablebase_probe(tablebase, &next, &after, error)) {
            return false;
        }
        TablebaseValue value = value_before_move(after, losing_move_zeroes(board, legal.moves[i]));
        int64_t merit = move_merit(value, after);
        int place = ranked->count++;
        for (; place > 0 && merits[place - 1] < merit; place--) {
            merits[place] = merits[place - 1];
            ranked->moves[place] = ranked->moves[place - 1];
        }
        merits[place] = merit;
        ranked->moves[place] = (TablebaseMove){legal.moves[i], value};
    }
    return true;
}
