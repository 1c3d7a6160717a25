// Solves an ending of pawns alone. Every move in it zeroes the clock and none can be taken back, so
// a forward search with memoisation is enough. The table's `needed` bits say which positions are
// solved so far.
#include "losing/tablebase/generator.h"

static bool find_value(Generator *gen, const LosingBoard *board, TablebaseValue *value);

static bool find_entry(Generator *gen, const LosingBoard *board, DtzEntry *entry) {
    LosingMoves moves;
    losing_list_moves(board, &moves);
    TablebaseValue best = {moves.count ? WDL_LOSS : WDL_WIN, moves.count ? -1 : 0};
    for (int i = 0; i < moves.count && best.wdl != WDL_WIN; i++) {
        LosingBoard after;
        TablebaseValue reply;
        losing_board_play(board, moves.moves[i], &after);
        if (!find_value(gen, &after, &reply)) {
            return false;
        }
        best = -reply.wdl > best.wdl ? value_before_move(reply, true) : best;
    }
    *entry = entry_of(best.wdl > WDL_DRAW, abs(best.dtz));
    return true;
}

static bool has_capture(const LosingBoard *board) {
    PawnTargets captures = losing_pawn_captures(board);
    return captures.first || captures.second;
}

static bool find_value(Generator *gen, const LosingBoard *board, TablebaseValue *value) {
    if (board->men.pawns != losing_occupied(board) || has_capture(board)) {
        return tablebase_probe(gen->shared->tablebase, board, value, gen->error);
    }
    RawTable *table = &gen->table;
    Placement placement = placement_of(board);
    placement_normalise(&placement);
    size_t index = index_in_table(&placement);
    DtzEntry *entry = &table->entries[index / 64][index % 64];
    Bitboard position = bb_of((int)(index % 64));
    if (!(table->needed[index / 64] & position) && !find_entry(gen, board, entry)) {
        return false;
    }
    table->needed[index / 64] |= position;
    *value = value_of_entry(*entry);
    return true;
}

void pawn_ending_solve(Generator *gen) {
    RawTable *table = &gen->table;
    const Ending *ending = &table->ending;
    size_t groups = index_groups(ending);
    size_t all_groups = table_entries(ending) / 64;
    memset(table->needed, 0, all_groups * sizeof *table->needed);
    memset(table->entries, 0, all_groups * sizeof *table->entries);
    for (size_t group = 0; group < all_groups && !stop_is_due(gen->stop); group++) {
        for (Bitboard positions = index_used_positions(ending, group % groups); positions;) {
            size_t index = group % groups * 64 + (size_t)bb_pop(&positions);
            LosingBoard board = index_board(ending, (Color)(group / groups), index);
            TablebaseValue value;
            if (!has_capture(&board) && !find_value(gen, &board, &value)) {
                gen->has_failed = true;
                return;
            }
        }
    }
}
