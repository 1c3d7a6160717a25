#include "losing/tablebase/agenda.h"
#include "losing/tablebase/file.h"
#include "losing/tablebase/value.h"
#include "notation/fen.h"
#include "rules/losing/endings.h"
#include "rules/losing/rules.h"

typedef struct Verification {
    const TablebaseJob *job;
    Tablebase *tablebase;
} Verification;

static Fen fen_of(const LosingBoard *board) {
    Placement placement = placement_of(board);
    Position position = {.rules = &LOSING_RULES, .side = board->side, .number = 1};
    for (int i = 0; i < placement.ending.count; i++) {
        position.squares[square_of_index64(placement.squares[i])] = placement.ending.men[i];
    }
    return fen_write(&position);
}

static bool value_by_rules(Tablebase *tablebase, const LosingBoard *board, const LosingMoves *moves,
                           TablebaseValue *best, Error *error) {
    if (moves->count == 0 || losing_is_dead(board)) {
        *best = (TablebaseValue){moves->count == 0 ? WDL_WIN : WDL_DRAW};
        return true;
    }
    *best = (TablebaseValue){WDL_LOSS};
    for (int i = 0; i < moves->count; i++) {
        LosingBoard after;
        TablebaseValue value;
        losing_board_play(board, moves->moves[i], &after);
        if (!tablebase_probe(tablebase, &after, &value, error)) {
            return false;
        }
        value = value_before_move(value, losing_move_zeroes(board, moves->moves[i]));
        *best = value_merit(value) > value_merit(*best) ? value : *best;
    }
    return true;
}

static bool verify_position(const Verification *verification, const Ending *ending,
                            const LosingBoard *board, Error *error) {
    LosingMoves moves;
    losing_list_moves(board, &moves);
    if (moves.are_captures) { // then nothing is stored
        return true;
    }
    TablebaseValue stored;
    TablebaseValue derived;
    return tablebase_probe(verification->tablebase, board, &stored, error) &&
           value_by_rules(verification->tablebase, board, &moves, &derived, error) &&
           (value_merit(stored) == value_merit(derived) ||
            FAIL(error, "%s: %s has wdl %d and dtz %d, but its moves give %d and %d",
                 table_path(verification->job->directory, ending).text, fen_of(board).text,
                 stored.wdl, stored.dtz, derived.wdl, derived.dtz));
}

static bool verify_table(void *context, int thread, const Ending *ending, Error *error) {
    (void)thread;
    const Verification *verification = context;
    if (!table_check(verification->job->directory, ending, error)) {
        return false;
    }
    int sides = ending_stored_sides(ending);
    for (size_t row = 0; row < index_rows(ending) && !stop_is_due(verification->job->stop); row++) {
        for (Bitboard places = index_used_places(ending, row); places;) {
            size_t index = row * 64 + (size_t)bb_pop(&places);
            for (int side = 0; side < sides; side++) {
                LosingBoard board = index_board(ending, (Color)side, index);
                if (!verify_position(verification, ending, &board, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool tablebase_verify(const TablebaseJob *job, TablebaseProgress *progress, Error *error) {
    Agenda agenda;
    agenda_init(&agenda, job, progress);
    Verification verification = {job, agenda_open_tables(&agenda, error)};
    bool is_right =
        verification.tablebase && agenda_run(&agenda, verify_table, &verification, error);
    tablebase_close(verification.tablebase);
    return is_right;
}
