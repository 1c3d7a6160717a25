#include "reference/reference.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const RefGame *ref_game_for(const Rules *rules) {
    return rules->has_series ? &REF_SERIES : &REF_LOSING;
}

static RefVariant variant_of(const Rules *rules) {
    static const char *const NAMES[] = {"losing", "tremendous", "italian", "scottish"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strcmp(rules->name, NAMES[i]) == 0) {
            return (RefVariant)i;
        }
    }
    abort();
}

RefState ref_state_of(const Position *position) {
    RefState state = {
        .variant = variant_of(position->rules),
        .size = position->rules->size,
        .is_white_to_move = position->side == WHITE,
        .clock = position->clock,
        .number = position->number,
        .played = position->played,
    };
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        state.cells[rank_of(square)][file_of(square)] = piece_letter(position->squares[square]);
    }
    for (int right = 0; right < 4; right++) {
        state.castling[right] = *(position->castling >> right & 1 ? &"KQkq"[right] : ".");
    }
    for (int file = 0; file < 8; file++) {
        state.passed[file] = position->en_passant >> file & 1;
    }
    return state;
}

char ref_cell(const RefState *state, Square square) {
    return state->cells[rank_of(square)][file_of(square)];
}

bool ref_is_of(char cell, bool is_white) {
    return is_white ? cell >= 'A' && cell <= 'Z' : cell >= 'a' && cell <= 'z';
}

bool ref_is_pawn(const RefState *state, Square square) {
    return tolower(ref_cell(state, square)) == 'p';
}

static bool is_clear_between(const RefState *state, Square from, Square to) {
    int files = (file_of(to) > file_of(from)) - (file_of(to) < file_of(from));
    int ranks = (rank_of(to) > rank_of(from)) - (rank_of(to) < rank_of(from));
    for (Square at = from + 16 * ranks + files; at != to; at += 16 * ranks + files) {
        if (ref_cell(state, at) != '.') {
            return false;
        }
    }
    return true;
}

bool ref_attacks(const RefState *state, Square from, Square to) {
    int files = abs(file_of(to) - file_of(from));
    int ranks = abs(rank_of(to) - rank_of(from));
    bool is_straight = (files == 0) != (ranks == 0);
    bool is_diagonal = files == ranks && files > 0;
    switch (tolower(ref_cell(state, from))) {
    case 'p':
        return files == 1 && rank_of(to) - rank_of(from) == (ref_cell(state, from) == 'P' ? 1 : -1);
    case 'n':
        return files * ranks == 2;
    case 'k':
        return from != to && files <= 1 && ranks <= 1;
    case 'r':
        return is_straight && is_clear_between(state, from, to);
    case 'b':
        return is_diagonal && is_clear_between(state, from, to);
    default:
        return (is_straight || is_diagonal) && is_clear_between(state, from, to);
    }
}

static bool is_en_passant(const RefState *state, Square from, Square to) {
    return ref_is_pawn(state, from) && state->played == 0 && state->passed[file_of(to)] &&
           rank_of(to) == (state->is_white_to_move ? 5 : 2) && file_of(from) != file_of(to) &&
           ref_cell(state, to) == '.';
}

bool ref_is_capture(const RefState *state, Square from, Square to) {
    return ref_cell(state, to) != '.' || is_en_passant(state, from, to);
}

static bool pawn_can_step(const RefState *state, Square from, Square to) {
    int forward = state->is_white_to_move ? 16 : -16;
    bool is_at_home = rank_of(from) == (state->is_white_to_move ? 1 : 6);
    return to == from + forward ||
           (to == from + 2 * forward && is_at_home && ref_cell(state, from + forward) == '.');
}

bool ref_can_move(const RefState *state, Square from, Square to) {
    if (!ref_is_of(ref_cell(state, from), state->is_white_to_move) ||
        ref_is_of(ref_cell(state, to), state->is_white_to_move)) {
        return false;
    }
    return ref_is_pawn(state, from) && !ref_is_capture(state, from, to)
               ? pawn_can_step(state, from, to)
               : ref_attacks(state, from, to);
}

bool ref_promotes(const RefState *state, Square from, Square to) {
    return ref_is_pawn(state, from) && (rank_of(to) == 0 || rank_of(to) == 7);
}

bool ref_is_double_step(const RefState *state, Move move) {
    return ref_is_pawn(state, move.from) && abs(rank_of(move.to) - rank_of(move.from)) == 2;
}

RefState ref_move_piece(const RefState *state, Move move) {
    RefState next = *state;
    next.cells[rank_of(move.to)][file_of(move.to)] = ref_cell(state, move.from);
    next.cells[rank_of(move.from)][file_of(move.from)] = '.';
    if (is_en_passant(state, move.from, move.to)) {
        next.cells[rank_of(move.from)][file_of(move.to)] = '.';
    }
    if (move.promotion) {
        const char *letters = state->is_white_to_move ? "..NBRQK" : "..nbrqk";
        next.cells[rank_of(move.to)][file_of(move.to)] = letters[move.promotion];
    }
    return next;
}

int ref_count(const RefState *state, const char *letters, int shade) {
    int count = 0;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        count += strchr(letters, ref_cell(state, square)) &&
                 (shade < 0 || (file_of(square) + rank_of(square)) % 2 == shade);
    }
    return count;
}

static char *write_board(const RefState *state, char *end) {
    for (int rank = state->size - 1; rank >= 0; rank--) {
        int empty = 0;
        for (int file = 0; file <= state->size; file++) {
            char cell = *(file < state->size ? &state->cells[rank][file] : rank > 0 ? "/" : " ");
            if (cell == '.') {
                empty++;
                continue;
            }
            end += empty ? sprintf(end, "%d", empty) : 0;
            *end++ = cell;
            empty = 0;
        }
    }
    return end;
}

static char *write_castling(const RefState *state, char *end) {
    char *start = end;
    for (const char *right = state->castling; *right; right++) {
        *end = *right;
        end += *right != '.';
    }
    return stpcpy(end, end == start ? "- " : " ");
}

static bool can_take_en_passant(const RefState *state, int file) {
    const RefGame *game = state->variant == LOSING_VARIANT ? &REF_LOSING : &REF_SERIES;
    MoveList moves;
    game->moves(state, &moves);
    for (int i = 0; i < moves.count; i++) {
        Move move = moves.moves[i];
        if (file_of(move.to) == file && is_en_passant(state, move.from, move.to)) {
            return true;
        }
    }
    return false;
}

static char *write_en_passant(const RefState *state, char *end) {
    char *start = end;
    bool has_white_passed = state->is_white_to_move == (state->played > 0);
    for (int file = 0; file < 8; file++) {
        if (state->passed[file] && (state->played > 0 || can_take_en_passant(state, file))) {
            end += sprintf(end, "%c%d", 'a' + file, has_white_passed ? 3 : 6);
        }
    }
    return stpcpy(end, end == start ? "-" : "");
}

void ref_write_fen(const RefState *state, char *fen) {
    char *end = stpcpy(write_board(state, fen), state->is_white_to_move ? "w " : "b ");
    end = write_en_passant(state, write_castling(state, end));
    end += sprintf(end, " %d %d", state->clock, state->number);
    if (state->played > 0) {
        sprintf(end, " %d", state->played);
    }
}
