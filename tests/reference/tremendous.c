#include <string.h>

#include "reference/reference.h"

static bool is_in_check(const RefState *state, bool is_white) {
    const char *cells = &state->cells[0][0];
    Square king = (Square)((const char *)memchr(cells, is_white ? 'K' : 'k', SQUARE_COUNT) - cells);
    for (Square from = 0; from < SQUARE_COUNT; from++) {
        if (ref_is_of(ref_cell(state, from), !is_white) && ref_attacks(state, from, king)) {
            return true;
        }
    }
    return false;
}

static RefState play(const RefState *state, Move move) {
    RefState next = ref_move_piece(state, move);
    next.clock += state->played == 0;
    if (ref_cell(state, move.to) != '.') {
        next.clock = 0;
    }
    next.played++;
    if (next.played == next.number || is_in_check(&next, !state->is_white_to_move)) {
        next.is_white_to_move = !state->is_white_to_move;
        next.number++;
        next.played = 0;
    }
    return next;
}

static bool is_legal_in_chess(const RefState *state, Move move) {
    if (ref_is_of(ref_cell(state, move.to), state->is_white_to_move) ||
        !ref_attacks(state, move.from, move.to)) {
        return false;
    }
    RefState next = ref_move_piece(state, move);
    return !is_in_check(&next, state->is_white_to_move);
}

typedef bool MoveTest(const RefState *state, Move move);

// Lists the moves that pass a test or, without a list, only says whether there is one.
static bool find_moves(const RefState *state, MoveTest *passes, MoveList *moves) {
    for (Square from = 0; from < SQUARE_COUNT; from++) {
        bool is_own = ref_is_of(ref_cell(state, from), state->is_white_to_move);
        for (Square to = 0; is_own && to < SQUARE_COUNT; to++) {
            if (passes(state, move_of(from, to, NO_ROLE))) {
                if (!moves) {
                    return true;
                }
                moves->moves[moves->count++] = move_of(from, to, NO_ROLE);
            }
        }
    }
    return false;
}

// The rule, word for word.
static bool is_legal(const RefState *state, Move move) {
    if (!is_legal_in_chess(state, move)) {
        return false;
    }
    RefState next = play(state, move);
    return !is_in_check(&next, !state->is_white_to_move) || state->played + 1 == state->number ||
           !find_moves(&next, is_legal, NULL);
}

static void legal_moves(const RefState *state, MoveList *moves) {
    moves->count = 0;
    find_moves(state, is_legal, moves);
}

static Outcome outcome(const RefState *state) {
    if (find_moves(state, is_legal, NULL)) {
        return (Outcome){RESULT_NONE, REASON_NONE};
    }
    if (!is_in_check(state, state->is_white_to_move)) {
        return (Outcome){RESULT_DRAW, REASON_STALEMATE};
    }
    return (Outcome){state->is_white_to_move ? RESULT_BLACK_WINS : RESULT_WHITE_WINS,
                     find_moves(state, is_legal_in_chess, NULL) ? REASON_PROGRESSIVE_CHECKMATE
                                                                : REASON_CHECKMATE};
}

static bool is_dead(const RefState *state) {
    int men = ref_count(state, "NBRQnbrq", -1);
    bool has_bare_king = ref_count(state, "NBRQ", -1) == 0 || ref_count(state, "nbrq", -1) == 0;
    return has_bare_king && ((men == 1 && ref_count(state, "Nn", -1) == 1) ||
                             men == ref_count(state, "Bb", 0) || men == ref_count(state, "Bb", 1));
}

const RefGame REF_TREMENDOUS = {legal_moves, play, outcome, is_dead};
