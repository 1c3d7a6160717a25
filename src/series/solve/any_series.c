#include "series/solve/any_series.h"

#include "rules/series/legality.h"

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
