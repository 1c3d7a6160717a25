#include "losing/tables/agenda.h"
#include "losing/tables/file.h"
#include "losing/tables/value.h"
#include "notation/fen.h"
#include "rules/losing/endings.h"
#include "rules/losing/rules.h"

typedef struct Verification {
    const TablesJob *job;
    Tables *tables;
} Verification;

static Fen fen_of(const LosingBoard *board) {
    Placement placement = placement_of(board);
    Position position = {.rules = &LOSING_RULES, .side = board->side, .number = 1};
    for (int i = 0; i < placement.ending.count; i++) {
        position.squares[square_of_index64(placement.squares[i])] = placement.ending.men[i];
    }
    return fen_write(&position);
}

static bool value_by_rules(Tables *tables, const LosingBoard *board, const LosingMoves *moves,
                           TableValue *best, Error *error) {
    if (moves->count == 0 || losing_is_dead(board)) {
        *best = (TableValue){moves->count == 0 ? WDL_WIN : WDL_DRAW};
        return true;
    }
    *best = (TableValue){WDL_LOSS};
    for (int i = 0; i < moves->count; i++) {
        LosingBoard after;
        TableValue value;
        losing_board_play(board, moves->moves[i], &after);
        if (!tables_probe(tables, &after, &value, error)) {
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
    TableValue stored;
    TableValue derived;
    return tables_probe(verification->tables, board, &stored, error) &&
           value_by_rules(verification->tables, board, &moves, &derived, error) &&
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
        for (Bits64 places = index_used_places(ending, row); places;) {
            size_t index = row * 64 + (size_t)bits64_pop(&places);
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

bool tables_verify(const TablesJob *job, TablesProgress *progress, Error *error) {
    Agenda agenda;
    agenda_init(&agenda, job, progress);
    Verification verification = {job, agenda_open_tables(&agenda, error)};
    bool is_right = verification.tables && agenda_run(&agenda, verify_table, &verification, error);
    tables_close(verification.tables);
    return is_right;
}
