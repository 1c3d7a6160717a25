#include <string.h>

#include "reference/reference.h"

static void add_moves(const RefState *state, bool wants_captures, MoveList *moves) {
    for (int i = 0; i < 64 * 64; i++) {
        Square from = square_at(i / 64 % 8, i / 64 / 8);
        Square to = square_at(i % 8, i % 64 / 8);
        if (!ref_can_move(state, from, to) || ref_is_capture(state, from, to) != wants_captures) {
            continue;
        }
        bool promotes = ref_promotes(state, from, to);
        for (Role role = promotes ? KNIGHT : NO_ROLE; role <= (promotes ? KING : NO_ROLE); role++) {
            moves->moves[moves->count++] = move_of(from, to, role);
        }
    }
}

static bool has_men(const RefState *state, bool is_white) {
    return ref_count(state, is_white ? "PNBRQK" : "pnbrqk", -1) > 0;
}

static void legal_moves(const RefState *state, MoveList *moves) {
    moves->count = 0;
    if (has_men(state, !state->is_white_to_move)) {
        add_moves(state, true, moves);
        if (moves->count == 0) {
            add_moves(state, false, moves);
        }
    }
}

static RefState play(const RefState *state, Move move) {
    RefState next = ref_move_piece(state, move);
    memset(next.passed, false, sizeof next.passed);
    next.passed[file_of(move.to)] = ref_is_double_step(state, move);
    bool is_progress = ref_is_pawn(state, move.from) || ref_is_capture(state, move.from, move.to);
    next.clock = is_progress ? 0 : state->clock + 1;
    next.number += !state->is_white_to_move;
    next.is_white_to_move = !state->is_white_to_move;
    return next;
}

static Outcome outcome(const RefState *state) {
    if (!has_men(state, true) || !has_men(state, false)) {
        return (Outcome){has_men(state, true) ? RESULT_BLACK_WINS : RESULT_WHITE_WINS,
                         REASON_NO_PIECES};
    }
    MoveList moves;
    legal_moves(state, &moves);
    if (moves.count == 0) {
        return (Outcome){state->is_white_to_move ? RESULT_WHITE_WINS : RESULT_BLACK_WINS,
                         REASON_STALEMATE};
    }
    return (Outcome){RESULT_NONE, REASON_NONE};
}

// The side has moves, and all of them are a bishop's and take nothing.
static bool only_shuffles(RefState state, bool is_white) {
    if (is_white != state.is_white_to_move) {
        memset(state.passed, false, sizeof state.passed);
    }
    state.is_white_to_move = is_white;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        if (ref_cell(&state, square) == (is_white ? 'P' : 'p') &&
            !ref_is_pawn(&state, square + (is_white ? 16 : -16))) {
            return false;
        }
    }
    MoveList moves;
    legal_moves(&state, &moves);
    return moves.count > 0 && !ref_is_capture(&state, moves.moves[0].from, moves.moves[0].to);
}

static bool is_dead(const RefState *state) {
    bool is_parted = ref_count(state, "BP", 0) + ref_count(state, "bp", 1) == 0 ||
                     ref_count(state, "BP", 1) + ref_count(state, "bp", 0) == 0;
    return is_parted && ref_count(state, "NRQKnrqk", -1) == 0 && only_shuffles(*state, true) &&
           only_shuffles(*state, false);
}

const RefGame REF_LOSING = {legal_moves, play, outcome, is_dead};
