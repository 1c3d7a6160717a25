#include "losing/tablebase/verify.h"

#include "losing/tablebase/probe.h"
#include "notation/fen.h"
#include "rules/losing/endings.h"

typedef struct TableVerifier {
    Tablebase *tablebase;
    const Ending *ending;
    bool has_dtw;
    Error *error;
} TableVerifier;

// Unlike tablebase_probe_dtw, this fails for a file that is missing.
static bool read_dtw(const TableVerifier *verifier, const LosingBoard *board, int *dtw) {
    TableEntry entry = ENTRY_DRAW;
    Tablebase *tablebase = verifier->tablebase;
    bool is_read = tablebase->probe(tablebase, board, METRIC_DTW, &entry, verifier->error);
    *dtw = dtw_of_entry(entry);
    return is_read;
}

// Higher is better.
static int dtw_order(int dtw) {
    return dtw == NO_DTW ? 0 : (dtw < 0 ? -UINT16_MAX : UINT16_MAX) - dtw;
}

static bool fail_at(const TableVerifier *verifier, Metric metric, const LosingBoard *board) {
    Position position = position_of_board(board, 0);
    return FAIL_AT(verifier->error, "%s: %s",
                   table_path(verifier->tablebase->directory, verifier->ending, metric).text,
                   fen_write(&position).text);
}

static bool verify_dtz(const TableVerifier *verifier, const LosingBoard *board,
                       const LosingMoves *moves) {
    bool is_dead = moves->count && losing_is_dead(board);
    TablebaseValue best = {is_dead ? WDL_DRAW : moves->count ? WDL_LOSS : WDL_WIN};
    TablebaseValue value;
    for (int i = 0; i < moves->count && !is_dead; i++) {
        LosingBoard after = losing_board_after(board, moves->moves[i]);
        if (!tablebase_probe(verifier->tablebase, &after, &value, verifier->error)) {
            return false;
        }
        value = value_before_move(value, losing_move_zeroes(board, moves->moves[i]));
        best = value_order(value) > value_order(best) ? value : best;
    }
    return tablebase_probe(verifier->tablebase, board, &value, verifier->error) &&
           (value_order(value) == value_order(best) ||
            FAIL(verifier->error, "it has wdl %d and dtz %d, but its moves give %d and %d",
                 value.wdl, value.dtz, best.wdl, best.dtz) ||
            fail_at(verifier, METRIC_DTZ, board));
}

static bool verify_dtw(const TableVerifier *verifier, const LosingBoard *board,
                       const LosingMoves *moves) {
    int best = moves->count ? -1 : 0;
    int dtw;
    for (int i = 0; i < moves->count; i++) {
        LosingBoard after = losing_board_after(board, moves->moves[i]);
        if (!read_dtw(verifier, &after, &dtw)) {
            return false;
        }
        best = dtw_order(dtw_before_move(dtw)) > dtw_order(best) ? dtw_before_move(dtw) : best;
    }
    return read_dtw(verifier, board, &dtw) &&
           (dtw == best ||
            (best == NO_DTW ? FAIL(verifier->error, "its dtw is wrong: its moves give a draw")
                            : FAIL(verifier->error, "its dtw is wrong: its moves give %d", best)) ||
            fail_at(verifier, METRIC_DTW, board));
}

// Where there is a capture, nothing is stored.
static bool verify_position(const TableVerifier *verifier, const LosingBoard *board) {
    LosingMoves moves;
    losing_list_moves(board, &moves);
    return moves.are_captures || (verify_dtz(verifier, board, &moves) &&
                                  (!verifier->has_dtw || verify_dtw(verifier, board, &moves)));
}

bool table_verify(Tablebase *tablebase, const Ending *ending, const Stop *stop, Error *error) {
    TableVerifier verifier = {tablebase, ending,
                              ending_set_has(&tablebase->found[METRIC_DTW], ending), error};
    if (!table_check(tablebase->directory, ending, METRIC_DTZ, error) ||
        (verifier.has_dtw && !table_check(tablebase->directory, ending, METRIC_DTW, error))) {
        return false;
    }
    int sides = ending_stored_sides(ending);
    for (size_t group = 0; group < index_groups(ending) && !stop_is_due(stop); group++) {
        for (Bitboard positions = index_used_positions(ending, group); positions;) {
            size_t index = group * 64 + (size_t)bb_pop(&positions);
            for (int side = 0; side < sides; side++) {
                LosingBoard board = index_board(ending, (Color)side, index);
                if (!verify_position(&verifier, &board)) {
                    return false;
                }
            }
        }
    }
    return true;
}
