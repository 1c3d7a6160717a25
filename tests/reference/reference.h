// Slow and obvious versions of the games. They share only plain types with the fast ones.
#pragma once

#include "core/rules.h"

typedef struct RefState {
    char cells[16][16]; // by rank and file: a FEN letter, or '.'
    int size;
    bool is_white_to_move;
    int passed_file; // of a pawn that has just made its double step, or -1
    int clock;
    int number;
    int played;
} RefState;

typedef struct RefGame {
    void (*moves)(const RefState *state, MoveList *moves);
    RefState (*play)(const RefState *state, Move move);
    Outcome (*outcome)(const RefState *state);
    bool (*is_dead)(const RefState *state);
} RefGame;

extern const RefGame REF_LOSING;
extern const RefGame REF_TREMENDOUS;

const RefGame *ref_game_for(const Rules *rules);

RefState ref_state_of(const Position *position);

// Writes a FEN of at most 400 bytes.
void ref_write_fen(const RefState *state, char *fen);

// The rest serves both games.

char ref_cell(const RefState *state, Square square);

bool ref_is_of(char cell, bool is_white);

// Whether the piece on `from`, which is no pawn, attacks `to`.
bool ref_attacks(const RefState *state, Square from, Square to);

// Moves a piece, and changes nothing else.
RefState ref_move_piece(const RefState *state, Move move);

// Counts the cells that hold one of `letters`: on any square for a `shade` of -1, or else on the
// dark (0) or the light (1) ones.
int ref_count(const RefState *state, const char *letters, int shade);
