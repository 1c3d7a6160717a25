#include "losing/tablebase/pawns.h"

#include "losing/tablebase/file.h"

typedef struct PawnSearch {
    Draft *draft; // whose needed places are those solved so far
    Tablebase *tablebase;
    Error *error;
} PawnSearch;

static bool find_value(PawnSearch *search, const LosingBoard *board, TablebaseValue *value);

static bool find_cell(PawnSearch *search, const LosingBoard *board, Cell *cell) {
    LosingMoves moves;
    losing_list_moves(board, &moves);
    TablebaseValue best = {moves.count ? WDL_LOSS : WDL_WIN, moves.count ? -1 : 0};
    for (int i = 0; i < moves.count && best.wdl != WDL_WIN; i++) {
        LosingBoard after;
        TablebaseValue reply;
        losing_board_play(board, moves.moves[i], &after);
        if (!find_value(search, &after, &reply)) {
            return false;
        }
        best = -reply.wdl > best.wdl ? value_before_move(reply, true) : best;
    }
    *cell = cell_of(best.wdl > WDL_DRAW, abs(best.dtz));
    return true;
}

static bool has_capture(const LosingBoard *board) {
    PawnTargets captures = losing_pawn_captures(board);
    return captures.first || captures.second;
}

static bool find_value(PawnSearch *search, const LosingBoard *board, TablebaseValue *value) {
    if (board->men.pawns != losing_occupied(board) || has_capture(board)) {
        return tablebase_probe(search->tablebase, board, value, search->error);
    }
    Draft *draft = search->draft;
    Placement placement = placement_of(board);
    placement_normalise(&placement);
    size_t index = placement.side * index_rows(&draft->ending) * 64 + index_of(&placement);
    Cell *cell = &draft->cells[index / 64][index % 64];
    Bitboard place = bb_of((int)(index % 64));
    if (!(draft->needed[index / 64] & place) && !find_cell(search, board, cell)) {
        return false;
    }
    draft->needed[index / 64] |= place;
    *value = value_of_cell(*cell);
    return true;
}

bool pawns_solve(Draft *draft, Tablebase *tablebase, const Stop *stop, Error *error) {
    const Ending *ending = &draft->ending;
    size_t rows = index_rows(ending);
    size_t all_rows = table_cells(ending) / 64;
    memset(draft->needed, 0, all_rows * sizeof *draft->needed);
    memset(draft->cells, 0, all_rows * sizeof *draft->cells);
    PawnSearch search = {draft, tablebase, error};
    for (size_t row = 0; row < all_rows && !stop_is_due(stop); row++) {
        for (Bitboard places = index_used_places(ending, row % rows); places;) {
            size_t index = row % rows * 64 + (size_t)bb_pop(&places);
            LosingBoard board = index_board(ending, (Color)(row / rows), index);
            TablebaseValue value;
            if (!has_capture(&board) && !find_value(&search, &board, &value)) {
                return false;
            }
        }
    }
    return true;
}
