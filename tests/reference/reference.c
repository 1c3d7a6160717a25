#include "reference/reference.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const RefGame *ref_game_for(const Rules *rules) {
    return rules->has_series ? &REF_TREMENDOUS : &REF_LOSING;
}

RefState ref_state_of(const Position *position) {
    RefState state = {
        .size = position->rules->size,
        .is_white_to_move = position->side == WHITE,
        .passed_file = position->en_passant ? __builtin_ctz(position->en_passant) : -1,
        .clock = position->clock,
        .number = position->number,
        .played = position->played,
    };
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        state.cells[rank_of(square)][file_of(square)] = piece_letter(position->squares[square]);
    }
    return state;
}

char ref_cell(const RefState *state, Square square) {
    return state->cells[rank_of(square)][file_of(square)];
}

bool ref_is_of(char cell, bool is_white) {
    return is_white ? cell >= 'A' && cell <= 'Z' : cell >= 'a' && cell <= 'z';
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

RefState ref_move_piece(const RefState *state, Move move) {
    RefState next = *state;
    next.cells[rank_of(move.to)][file_of(move.to)] = ref_cell(state, move.from);
    next.cells[rank_of(move.from)][file_of(move.from)] = '.';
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

static bool has_en_passant(const RefState *state, Square passed) {
    MoveList moves;
    REF_LOSING.moves(state, &moves);
    for (int i = 0; i < moves.count; i++) {
        if (moves.moves[i].to == passed && tolower(ref_cell(state, moves.moves[i].from)) == 'p') {
            return true;
        }
    }
    return false;
}

void ref_write_fen(const RefState *state, char *fen) {
    char *end = write_board(state, fen);
    end += sprintf(end, "%c - ", state->is_white_to_move ? 'w' : 'b');
    int rank = state->is_white_to_move ? 5 : 2;
    if (state->passed_file >= 0 && has_en_passant(state, square_at(state->passed_file, rank))) {
        end += sprintf(end, "%c%d", 'a' + state->passed_file, rank + 1);
    } else {
        *end++ = '-';
    }
    end += sprintf(end, " %d %d", state->clock, state->number);
    if (state->played > 0) {
        sprintf(end, " %d", state->played);
    }
}
