// Exact questions about given moves: is this mate, and can it be made to fill the series?
#pragma once

#include "core/search.h"
#include "rules/series/referee.h"

// The moves of one series.
typedef struct Line {
    int length;
    Move moves[MAX_SERIES];
} Line;

// Whether a check would be mate, wherever in the series it comes. The referee's work is charged.
ALWAYS_INLINE Decision check_mates(Referee *referee, const SeriesBoard *board, Move check,
                                   Budget *budget) {
    SeriesBoard checked = *board;
    series_play(&checked, check, true);
    ChessMoves escapes;
    series_chess_moves(&checked, &escapes);
    if (escapes.quiet.count > 0) {
        return DECISION_NO;
    }
    Decision can_escape = referee_has_move(referee, &checked, &escapes);
    budget_spend(budget, referee->work);
    return can_escape == DECISION_OPEN  ? can_escape
           : can_escape == DECISION_YES ? DECISION_NO
                                        : DECISION_YES;
}

// Only a search's first move is held to `first_moves`, where NULL allows all.
static inline bool first_moves_allow(const MoveList *first_moves, bool is_first, Move move) {
    return !is_first || !first_moves || move_list_has(first_moves, move);
}

static inline bool must_mate_last(const SeriesBoard *board) {
    return board->rules->early_check == EARLY_CHECK_ILLEGAL;
}

// Whether a move is legal in chess, and is a check or not as asked.
bool move_is_available(const SeriesBoard *board, Move move, bool as_check);

// Whether the moves are legal and end in mate, if only a mate could come at any point.
bool line_mates(Referee *referee, const SeriesBoard *start, const Move *moves, int count,
                Budget *budget);

// Where mate must come with the last move, fills a mating line with waiting moves, none of them
// before `earliest`. Returns false if it finds none that keep the mate.
bool line_fill(Referee *referee, const SeriesBoard *start, Line *line, int earliest,
               Budget *budget);
