// What a proof shows of a position, and for which values of the fifty-move clock. The checker,
// checker.c, is where proofs are checked against the fifty-move rule.
#pragma once

#include "core/history.h"
#include "rules/losing/moves.h"

// For the side to move.
typedef enum Verdict { VERDICT_UNKNOWN, VERDICT_WIN, VERDICT_LOSS, VERDICT_DRAW } Verdict;

static inline const char *verdict_name(Verdict verdict) {
    return (const char *const[]){"unknown", "win", "loss", "draw"}[verdict];
}

static inline Verdict verdict_for_opponent(Verdict verdict) {
    return verdict == VERDICT_WIN ? VERDICT_LOSS : verdict == VERDICT_LOSS ? VERDICT_WIN : verdict;
}

// That `side` wins or, if `is_win` is false, that it holds: it does not lose. A position is drawn
// when both sides hold.
typedef struct Goal {
    Color side;
    bool is_win;
} Goal;

// The clock counts the plies since the last capture or pawn move, and a higher one harms only the
// side that wants to win. So one number, called the limit, says at which clocks a goal is met: a
// win at every clock up to its limit, and a hold at every clock from its limit on.
enum { LAST_CLOCK = FIFTY_MOVE_PLIES, NEVER_WON = -1, NEVER_HELD = LAST_CLOCK + 1 };

static inline bool goal_is_met(Goal goal, int limit, int clock) {
    return goal.is_win ? clock <= limit : clock >= limit;
}

static inline int clock_of(const Position *position) {
    return min_int(position->clock, LAST_CLOCK);
}

static inline int clock_after(const LosingBoard *board, LosingMove move, int clock) {
    return losing_move_zeroes(board, move) ? 0 : min_int(clock + 1, LAST_CLOCK);
}

// The limit of a win before a move, given its limit after the move.
static inline int win_limit_before(bool move_zeroes, int limit) {
    return move_zeroes && limit != NEVER_WON ? LAST_CLOCK - 1 : max_int(limit - 1, NEVER_WON);
}

// The N of "wins in N", which counts only the winner's moves.
static inline int moves_of_plies(int plies, bool winner_is_to_move) {
    return (plies + winner_is_to_move) / 2;
}
