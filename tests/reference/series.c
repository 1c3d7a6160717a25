// Tremendous Chess, and Italian and Scottish progressive chess.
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

typedef struct Castling {
    Move king;
    Move rook;
} Castling;

// In the order of "KQkq". Squares are written as 0xRF, by rank and file from 0.
static const Castling CASTLINGS[4] = {
    {{0x04, 0x06}, {0x07, 0x05}},
    {{0x04, 0x02}, {0x00, 0x03}},
    {{0x74, 0x76}, {0x77, 0x75}},
    {{0x74, 0x72}, {0x70, 0x73}},
};

// The castling that a move would be, if its right remains, or NULL.
static const Castling *castling_of(const RefState *state, Move move) {
    for (int right = 0; right < 4; right++) {
        if (state->castling[right] != '.' && move_equals(move, CASTLINGS[right].king)) {
            return &CASTLINGS[right];
        }
    }
    return NULL;
}

static RefState move_men(const RefState *state, Move move) {
    RefState next = ref_move_piece(state, move);
    const Castling *castling = castling_of(state, move);
    return castling ? ref_move_piece(&next, castling->rook) : next;
}

static void update_rights(const RefState *state, Move move, RefState *next) {
    for (int right = 0; right < 4; right++) {
        Square rook = CASTLINGS[right].rook.from;
        if (move.from == CASTLINGS[right].king.from || move.from == rook || move.to == rook) {
            next->castling[right] = '.';
        }
    }
    if (state->played == 0) {
        memset(next->passed, false, sizeof next->passed);
    }
    if (rank_of(move.from) == (state->is_white_to_move ? 3 : 4)) {
        next->passed[file_of(move.from)] = false;
    }
    if (ref_is_double_step(state, move)) {
        next->passed[file_of(move.to)] = true;
    }
}

static RefState play(const RefState *state, Move move) {
    RefState next = move_men(state, move);
    update_rights(state, move, &next);
    next.clock += state->played == 0;
    if (ref_is_pawn(state, move.from) || ref_is_capture(state, move.from, move.to)) {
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

static bool can_castle(const RefState *state, const Castling *castling) {
    // The king passes the square on which the rook lands.
    RefState halfway =
        ref_move_piece(state, move_of(castling->king.from, castling->rook.to, NO_ROLE));
    return ref_attacks(state, castling->rook.from, castling->king.from) &&
           !is_in_check(state, state->is_white_to_move) &&
           !is_in_check(&halfway, state->is_white_to_move);
}

static bool is_legal_in_chess(const RefState *state, Move move) {
    const Castling *castling = castling_of(state, move);
    if (castling ? !can_castle(state, castling) : !ref_can_move(state, move.from, move.to)) {
        return false;
    }
    RefState next = move_men(state, move);
    return !is_in_check(&next, state->is_white_to_move);
}

typedef bool MoveTest(const RefState *state, Move move);

// Tries the move between two squares, with each promotion.
static bool find_between(const RefState *state, Square from, Square to, MoveTest *passes,
                         MoveList *moves) {
    bool promotes = ref_promotes(state, from, to);
    bool is_found = false;
    for (Role role = promotes ? KNIGHT : NO_ROLE; role <= (promotes ? QUEEN : NO_ROLE); role++) {
        if (passes(state, move_of(from, to, role))) {
            is_found = true;
            if (moves) {
                moves->moves[moves->count++] = move_of(from, to, role);
            }
        }
    }
    return is_found;
}

// Lists the moves that pass a test or, without a list, only says whether there is one.
static bool find_moves(const RefState *state, MoveTest *passes, MoveList *moves) {
    int size = state->size;
    for (Square from = 0; from < SQUARE_COUNT; from++) {
        bool is_own = ref_is_of(ref_cell(state, from), state->is_white_to_move);
        for (int i = 0; is_own && i < size * size; i++) {
            if (find_between(state, from, square_at(i % size, i / size), passes, moves) && !moves) {
                return true;
            }
        }
    }
    return false;
}

// The rules, word for word.
static bool is_legal(const RefState *state, Move move) {
    if (!is_legal_in_chess(state, move)) {
        return false;
    }
    RefState next = play(state, move);
    return !is_in_check(&next, !state->is_white_to_move) || state->played + 1 == state->number ||
           state->variant == SCOTTISH_VARIANT ||
           (state->variant == TREMENDOUS_VARIANT && !find_moves(&next, is_legal, NULL));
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
    int men = ref_count(state, "PNBRQpnbrq", -1);
    bool has_bare_king = ref_count(state, "PNBRQ", -1) == 0 || ref_count(state, "pnbrq", -1) == 0;
    bool are_alike_bishops = men == ref_count(state, "Bb", 0) || men == ref_count(state, "Bb", 1);
    return (men == 1 && ref_count(state, "Nn", -1) == 1) ||
           (are_alike_bishops && (has_bare_king || state->variant == SCOTTISH_VARIANT));
}

const RefGame REF_SERIES = {legal_moves, play, outcome, is_dead};
