#include "series/solve/any_series.h"

bool line_complete(const SeriesBoard *start, MoveLine *line, Error *error) {
    SeriesBoard board = *start;
    for (int i = 0; i < line->length; i++) {
        series_play_any(&board, line->moves[i]);
    }
    LegalitySearch legality = legality_of(MAX_CROSS_CHECKS);
    bool is_decided = true;
    while (is_decided && board.side == start->side) {
        ChessMoves moves;
        series_chess_moves(&board, &moves);
        bool must_check = moves.quiet.count == 0;
        is_decided = !must_check || legality_filter(&legality, &board, &moves);
        MoveCursor cursor = move_cursor_of(&board, must_check ? &moves.checks : &moves.quiet);
        if (!move_cursor_next(&cursor, &line->moves[line->length])) {
            break; // stalemate
        }
        series_play(&board, line->moves[line->length++], must_check);
    }
    legality_free(&legality);
    return is_decided || legality_give_up(error);
}

static bool has_move(const SeriesBoard *board, const MoveSet *set, Move move) {
    return bb256_has(&board->men.colors[board->side], move.from) && move_set_has(board, set, move);
}

bool line_imitate(SeriesWorker *worker, SeriesBoard *board, const Move *model, int count,
                  MoveLine *line) {
    uint64_t used = 0;
    line->length = 0;
    for (Color mover = board->side; board->side == mover;) {
        ChessMoves moves;
        series_chess_moves(board, &moves);
        bool may_check =
            series_is_last_move(board) || board->rules->early_check == EARLY_CHECK_ENDS_SERIES;
        int index = 0;
        while (index < count && (used >> index & 1 ||
                                 !(has_move(board, &moves.quiet, model[index]) ||
                                   (may_check && has_move(board, &moves.checks, model[index]))))) {
            index++;
        }
        Move *move = &line->moves[line->length++];
        if (!budget_spend(&worker->budget, 1) || (index == count && moves.quiet.count == 0)) {
            return false;
        }
        if (index < count) {
            used |= UINT64_C(1) << index;
            *move = model[index];
        } else {
            MoveCursor cursor = move_cursor_of(board, &moves.quiet);
            for (int skipped = random_below(&worker->random, moves.quiet.count); skipped >= 0;
                 skipped--) {
                move_cursor_next(&cursor, move);
            }
        }
        series_play_any(board, *move);
    }
    return true;
}
