#include "baseline_mate.h"

#include "baseline_value.h"
#include "rules/series/referee.h"

enum {
    EXAMINED_PER_KEPT = 3,
    PROMISE_OF_MATE = 600,
    MAX_REFEREE_WORK = 15, // a longer chain of cross-checks is passed over
};

// Attackers are worth more, and defenders cost more, the nearer they are to the king.
static void aim_at_king(Weights *weights, const SeriesBoard *board) {
    static const int ATTACKER[ROLE_COUNT] = {
        [PAWN] = 1, [KNIGHT] = 2, [BISHOP] = 2, [ROOK] = 3, [QUEEN] = 5, [KING] = 1};
    static const int DEFENDER[ROLE_COUNT] = {
        [PAWN] = 1, [KNIGHT] = 3, [BISHOP] = 3, [ROOK] = 4, [QUEEN] = 6};
    enum { PAWN_STEP = 8 };
    Color side = board->side;
    Color enemy = opponent_of(side);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        int distance = max_int(1, square_distance(square, board->kings[enemy]));
        int nearness = 16 - distance + 12 / distance;
        for (Role role = PAWN; role <= KING; role++) {
            weights->of[piece_of(side, role)][square] = ATTACKER[role] * nearness;
            weights->of[piece_of(enemy, role)][square] = -DEFENDER[role] * (24 / distance);
        }
        weights->of[piece_of(side, PAWN)][square] += PAWN_STEP * baseline_advance(side, square);
    }
}

static bool has_no_escape(const SeriesBoard *checked, const ChessMoves *escapes) {
    Referee referee = referee_of(MAX_REFEREE_WORK);
    Decision verdict = referee_has_move(&referee, checked, escapes);
    referee_free(&referee);
    return verdict == DECISION_NO;
}

// Tries each check. The fewer escapes the best one leaves, the more the line promises.
static bool mates_next(Lines *beam, int index, Turn *mate) {
    const Line *line = &beam->lines[index];
    bool may_mate =
        series_is_last_move(&line->board) || line->board.rules->early_check != EARLY_CHECK_ILLEGAL;
    int promise = 0;
    ChessMoves moves;
    series_chess_moves(&line->board, &moves);
    MoveCursor cursor = move_cursor_of(&line->board, &moves.checks);
    for (Move check; move_cursor_next(&cursor, &check) && allowance_spend(beam->allowance);) {
        SeriesBoard checked = line->board;
        series_play(&checked, check, true);
        ChessMoves escapes;
        series_chess_moves(&checked, &escapes);
        promise = max_int(promise, PROMISE_OF_MATE / (escapes.quiet.count + 1));
        if (may_mate && escapes.quiet.count == 0 && has_no_escape(&checked, &escapes)) {
            lines_trace(beam, line, mate);
            mate->moves[mate->length++] = check;
            return true;
        }
    }
    beam->choices[index] = (Choice){line->score + promise, index};
    return false;
}

bool baseline_find_mate(Lines *beam, const SeriesBoard *board, int width, Allowance *allowance,
                        Turn *mate) {
    Weights weights = {.allows_checks = false};
    aim_at_king(&weights, board);
    lines_start(beam, board, &weights, EXAMINED_PER_KEPT * width, allowance);
    for (int left = series_moves_left(board);; left--) {
        for (int i = 0; i < beam->count && allowance_spend(allowance); i++) {
            if (mates_next(beam, i, mate)) {
                return true;
            }
        }
        if (left == 1 || allowance_is_spent(allowance)) {
            return false;
        }
        lines_narrow(beam, beam->width / EXAMINED_PER_KEPT);
        lines_extend(beam);
    }
}
