#include "series/mate/line.h"

#include <string.h>

bool move_is_available(const SeriesBoard *board, Move move, bool as_check) {
    if (!bb256_has(&board->men.colors[board->side], move.from)) {
        return false;
    }
    ChessMoves moves;
    series_chess_moves(board, &moves);
    return move_set_has(board, as_check ? &moves.checks : &moves.quiet, move);
}

bool line_mates(Referee *referee, const SeriesBoard *start, const Move *moves, int count,
                Budget *budget) {
    if (count > series_moves_left(start)) {
        return false;
    }
    budget_spend(budget, 1 + count / 8);
    SeriesBoard board = *start;
    for (int i = 0; i < count - 1; i++) {
        if (!move_is_available(&board, moves[i], false)) {
            return false;
        }
        series_play(&board, moves[i], false);
    }
    return move_is_available(&board, moves[count - 1], true) &&
           check_mates(referee, &board, moves[count - 1], budget) == DECISION_YES;
}

static void insert(Line *line, int place, const Move *moves, int count) {
    Move *gap = &line->moves[place];
    memmove(gap + count, gap, (size_t)(line->length - place) * sizeof(Move));
    memcpy(gap, moves, (size_t)count * sizeof(Move));
    line->length += count;
}

typedef struct Filling {
    Referee *referee;
    Line *line;
    Budget *budget;
    SeriesBoard board; // after the moves before `place`
    int place;
    int missing;
} Filling;

// Tries new moves in the place of `replaced` old ones, and keeps them if the line still mates.
static bool try_moves(Filling *filling, const Move *moves, int count, int replaced) {
    Line *line = filling->line;
    Move tail[MAX_SERIES + 1];
    int kept = line->length - filling->place - replaced;
    memcpy(tail, moves, (size_t)count * sizeof(Move));
    memcpy(tail + count, &line->moves[filling->place + replaced], (size_t)kept * sizeof(Move));
    if (!line_mates(filling->referee, &filling->board, tail, count + kept, filling->budget)) {
        return false;
    }
    memcpy(&line->moves[filling->place], tail, (size_t)(count + kept) * sizeof(Move));
    line->length = filling->place + count + kept;
    return true;
}

// A move there and back that works twice leaves the position as it was, so it works for ever.
static bool try_shuttle(Filling *filling, Move there) {
    Move back = move_of(there.to, there.from, NO_ROLE);
    Move pair[] = {there, back};
    int full = filling->line->length + filling->missing;
    if (!try_moves(filling, pair, 2, 0)) {
        return false;
    }
    if (filling->line->length < full && try_moves(filling, pair, 2, 0)) {
        while (filling->line->length < full) {
            insert(filling->line, filling->place, pair, 2);
        }
    }
    return true;
}

// The next move's piece goes by way of another square.
static bool try_detour(Filling *filling, Move first) {
    Move direct = filling->line->moves[filling->place];
    Move moves[] = {first, move_of(first.to, direct.to, (Role)direct.promotion)};
    return first.from == direct.from && try_moves(filling, moves, 2, 1);
}

static bool lengthens_here(Filling *filling, bool shuttles_only) {
    ChessMoves moves;
    series_chess_moves(&filling->board, &moves);
    MoveCursor cursor = move_cursor_of(&filling->board, &moves.quiet);
    for (Move move; move_cursor_next(&cursor, &move) && !filling->budget->is_spent;) {
        if (shuttles_only ? try_shuttle(filling, move)
                          : try_moves(filling, &move, 1, 0) || try_detour(filling, move)) {
            return true;
        }
    }
    return false;
}

static bool lengthens(Filling *filling, const SeriesBoard *start, int earliest,
                      bool shuttles_only) {
    filling->board = *start;
    filling->missing = series_moves_left(start) - filling->line->length;
    if (shuttles_only && filling->missing % 2 != 0) {
        return false;
    }
    for (filling->place = 0; filling->place < filling->line->length; filling->place++) {
        if (filling->place >= earliest && lengthens_here(filling, shuttles_only)) {
            return true;
        }
        series_play(&filling->board, filling->line->moves[filling->place], false);
    }
    return false;
}

bool line_fill(Referee *referee, const SeriesBoard *start, Line *line, int earliest,
               Budget *budget) {
    Filling filling = {referee, line, budget};
    while (must_mate_last(start) && line->length < series_moves_left(start)) {
        if (!lengthens(&filling, start, earliest, true) &&
            !lengthens(&filling, start, earliest, false)) {
            return false;
        }
    }
    return true;
}
