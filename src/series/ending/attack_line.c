#include "rules/series/moves.h"
#include "series/ending/lines.h"

typedef struct LineFinder {
    const EndingMaterial *material;
    const SeriesTrace *trace;
    const MoveList *allowed; // NULL for all
    int best_cost;
    Move best;
} LineFinder;

// The fewest moves left with which the position after a move wins, so that a line heads straight
// for its goal. INT_MAX unless it wins with those that are left.
static int distance_after(const LineFinder *finder, const SeriesBoard *board, Move move) {
    SeriesBoard next = *board;
    series_move_piece(&next, move);
    Placing placing;
    if (!material_place(finder->material, &next, board->side, &placing) ||
        !trace_wins(finder->trace, finder->material, placing, series_moves_left(board) - 1)) {
        return INT_MAX;
    }
    int distance = 0;
    while (!trace_wins(finder->trace, finder->material, placing, distance)) {
        distance++;
    }
    return distance;
}

// The trace has no win for a check that the rules forbid.
static void weigh_moves(LineFinder *finder, const SeriesBoard *board, const MoveSet *set) {
    MoveCursor cursor = move_cursor_of(board, set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        int distance = distance_after(finder, board, move);
        if (distance == INT_MAX || (finder->allowed && !move_list_has(finder->allowed, move))) {
            continue;
        }
        int cost = ROLE_COUNT * distance + (move.promotion ? QUEEN - move.promotion : 0);
        if (cost < finder->best_cost) {
            finder->best_cost = cost;
            finder->best = move;
        }
    }
}

bool attack_line_find(const EndingMaterial *material, const SeriesTrace *trace,
                      const EndingRequest *request, MoveLine *line) {
    LineFinder finder = {material, trace, request->first_moves};
    SeriesBoard board = series_board_of(request->position);
    line->length = 0;
    while (board.side == request->position->side) {
        ChessMoves moves;
        series_chess_moves(&board, &moves);
        finder.best_cost = INT_MAX;
        weigh_moves(&finder, &board, &moves.checks);
        weigh_moves(&finder, &board, &moves.quiet);
        if (finder.best_cost == INT_MAX) {
            line->length = 0;
            return false;
        }
        line->moves[line->length++] = finder.best;
        series_play_any(&board, finder.best);
        finder.allowed = NULL;
    }
    return true;
}
