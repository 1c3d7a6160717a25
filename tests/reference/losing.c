#include <ctype.h>

#include "reference/reference.h"

static bool is_pawn(const RefState *state, Square square) {
    return tolower(ref_cell(state, square)) == 'p';
}

static bool is_en_passant(const RefState *state, Square from, Square to) {
    return is_pawn(state, from) && file_of(to) == state->passed_file &&
           rank_of(to) == (state->is_white_to_move ? 5 : 2) && file_of(from) != file_of(to);
}

static bool is_capture(const RefState *state, Square from, Square to) {
    return ref_cell(state, to) != '.' || is_en_passant(state, from, to);
}

static bool pawn_can_move(const RefState *state, Square from, Square to) {
    int forward = state->is_white_to_move ? 1 : -1;
    int ranks = (rank_of(to) - rank_of(from)) * forward;
    int files = abs(file_of(to) - file_of(from));
    if (is_capture(state, from, to)) {
        return ranks == 1 && files == 1;
    }
    bool is_at_home = rank_of(from) == (state->is_white_to_move ? 1 : 6);
    return files == 0 && (ranks == 1 || (ranks == 2 && is_at_home &&
                                         ref_cell(state, from + 16 * forward) == '.'));
}

static bool can_move(const RefState *state, Square from, Square to) {
    if (!ref_is_of(ref_cell(state, from), state->is_white_to_move) ||
        ref_is_of(ref_cell(state, to), state->is_white_to_move)) {
        return false;
    }
    return is_pawn(state, from) ? pawn_can_move(state, from, to) : ref_attacks(state, from, to);
}

static void add_moves(const RefState *state, bool wants_captures, MoveList *moves) {
    for (int i = 0; i < 64 * 64; i++) {
        Square from = square_at(i / 64 % 8, i / 64 / 8);
        Square to = square_at(i % 8, i % 64 / 8);
        if (!can_move(state, from, to) || is_capture(state, from, to) != wants_captures) {
            continue;
        }
        bool promotes = is_pawn(state, from) && (rank_of(to) == 0 || rank_of(to) == 7);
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
    if (is_en_passant(state, move.from, move.to)) {
        next.cells[rank_of(move.from)][file_of(move.to)] = '.';
    }
    if (move.promotion) {
        const char *letters = state->is_white_to_move ? "..NBRQK" : "..nbrqk";
        next.cells[rank_of(move.to)][file_of(move.to)] = letters[move.promotion];
    }
    bool moves_pawn = is_pawn(state, move.from);
    bool is_double_step = moves_pawn && abs(rank_of(move.to) - rank_of(move.from)) == 2;
    next.passed_file = is_double_step ? file_of(move.to) : -1;
    next.clock = moves_pawn || is_capture(state, move.from, move.to) ? 0 : state->clock + 1;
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
    state.passed_file = is_white == state.is_white_to_move ? state.passed_file : -1;
    state.is_white_to_move = is_white;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        if (ref_cell(&state, square) == (is_white ? 'P' : 'p') &&
            !is_pawn(&state, square + (is_white ? 16 : -16))) {
            return false;
        }
    }
    MoveList moves;
    legal_moves(&state, &moves);
    return moves.count > 0 && !is_capture(&state, moves.moves[0].from, moves.moves[0].to);
}

static bool is_dead(const RefState *state) {
    bool is_parted = ref_count(state, "BP", 0) + ref_count(state, "bp", 1) == 0 ||
                     ref_count(state, "BP", 1) + ref_count(state, "bp", 0) == 0;
    return is_parted && ref_count(state, "NRQKnrqk", -1) == 0 && only_shuffles(*state, true) &&
           only_shuffles(*state, false);
}

const RefGame REF_LOSING = {legal_moves, play, outcome, is_dead};
