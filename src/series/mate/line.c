// Replays a line to see whether it mates, and pads a short Italian mate with waiting moves. Padding
// is greedy: it inserts shuttles, single moves or detours, and replays the line after each. So a
// padded line always mates, but a failure does not prove that none exists.
#include "series/mate/searches.h"

#include <string.h>

bool move_is_available(const SeriesBoard *board, Move move, bool as_check) {
    if (!bb256_has(&board->men.colors[board->side], move.from)) {
        return false;
    }
    ChessMoves moves;
    series_chess_moves(board, &moves);
    return move_set_has(board, as_check ? &moves.checks : &moves.quiet, move);
}

bool line_mates(SeriesWorker *worker, const SeriesBoard *start, const Move *moves, int count) {
    if (count > series_moves_left(start)) {
        return false;
    }
    budget_spend(&worker->budget, 1 + count / 8);
    SeriesBoard board = *start;
    for (int i = 0; i < count - 1; i++) {
        if (!move_is_available(&board, moves[i], false)) {
            return false;
        }
        series_play(&board, moves[i], false);
    }
    return move_is_available(&board, moves[count - 1], true) &&
           check_mates(worker, &board, moves[count - 1]) == TRI_YES;
}

static void insert(MoveLine *line, int place, const Move *moves, int count) {
    Move *gap = &line->moves[place];
    memmove(gap + count, gap, (size_t)(line->length - place) * sizeof(Move));
    memcpy(gap, moves, (size_t)count * sizeof(Move));
    line->length += count;
}

typedef struct LinePadding {
    SeriesWorker *worker;
    MoveLine *line;
    SeriesBoard board; // after the moves before `place`
    int place;
    int missing; // moves to the end of the series
} LinePadding;

// Tries new moves in the place of `replaced` old ones, and keeps them if the line still mates.
static bool try_moves(LinePadding *padding, const Move *moves, int count, int replaced) {
    MoveLine *line = padding->line;
    Move tail[MAX_SERIES + 1];
    int kept = line->length - padding->place - replaced;
    memcpy(tail, moves, (size_t)count * sizeof(Move));
    memcpy(tail + count, &line->moves[padding->place + replaced], (size_t)kept * sizeof(Move));
    if (!line_mates(padding->worker, &padding->board, tail, count + kept)) {
        return false;
    }
    memcpy(&line->moves[padding->place], tail, (size_t)(count + kept) * sizeof(Move));
    line->length = padding->place + count + kept;
    return true;
}

// A shuttle is a move there and back. One that works twice leaves the position as it was, so it can
// fill the rest of the series.
static bool try_shuttle(LinePadding *padding, Move there) {
    Move back = move_of(there.to, there.from, NO_ROLE);
    Move pair[] = {there, back};
    int full = padding->line->length + padding->missing;
    if (!try_moves(padding, pair, 2, 0)) {
        return false;
    }
    if (padding->line->length < full && try_moves(padding, pair, 2, 0)) {
        while (padding->line->length < full) {
            insert(padding->line, padding->place, pair, 2);
        }
    }
    return true;
}

// A detour takes the next move's piece by way of another square, which adds one move.
static bool try_detour(LinePadding *padding, Move first) {
    Move direct = padding->line->moves[padding->place];
    Move moves[] = {first, move_of(first.to, direct.to, (Role)direct.promotion)};
    return first.from == direct.from && try_moves(padding, moves, 2, 1);
}

static bool lengthens_here(LinePadding *padding, bool shuttles_only) {
    ChessMoves moves;
    series_chess_moves(&padding->board, &moves);
    MoveCursor cursor = move_cursor_of(&padding->board, &moves.quiet);
    for (Move move; move_cursor_next(&cursor, &move) && !padding->worker->budget.is_spent;) {
        if (shuttles_only ? try_shuttle(padding, move)
                          : try_moves(padding, &move, 1, 0) || try_detour(padding, move)) {
            return true;
        }
    }
    return false;
}

static bool lengthens(LinePadding *padding, const SeriesBoard *start, int earliest,
                      bool shuttles_only) {
    padding->board = *start;
    padding->missing = series_moves_left(start) - padding->line->length;
    if (shuttles_only && padding->missing % 2 != 0) {
        return false;
    }
    for (padding->place = 0; padding->place < padding->line->length; padding->place++) {
        if (padding->place >= earliest && lengthens_here(padding, shuttles_only)) {
            return true;
        }
        series_play(&padding->board, padding->line->moves[padding->place], false);
    }
    return false;
}

bool line_pad(SeriesWorker *worker, const SeriesBoard *start, MoveLine *line, int earliest) {
    LinePadding padding = {worker, line};
    while (must_mate_last(start) && line->length < series_moves_left(start)) {
        if (!lengthens(&padding, start, earliest, true) &&
            !lengthens(&padding, start, earliest, false)) {
            return false;
        }
    }
    return true;
}
