// Slow and obvious versions of the games. They share only plain types with the fast ones.
#pragma once

#include "core/rules.h"

typedef enum RefVariant {
    LOSING_VARIANT,
    TREMENDOUS_VARIANT,
    ITALIAN_VARIANT,
    SCOTTISH_VARIANT
} RefVariant;

typedef struct RefState {
    RefVariant variant;
    char cells[16][16]; // by rank and file: a FEN letter, or '.'
    int size;
    bool is_white_to_move;
    char castling[5]; // "KQkq", with '.' for a right that is lost
    bool passed[16];  // by file: a pawn has just made its double step, or did in the latest series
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
extern const RefGame REF_SERIES;

const RefGame *ref_game_for(const Rules *rules);

RefState ref_state_of(const Position *position);

// Writes a FEN of at most 400 bytes.
void ref_write_fen(const RefState *state, char *fen);

// The rest serves all the games.

char ref_cell(const RefState *state, Square square);

bool ref_is_of(char cell, bool is_white);

bool ref_is_pawn(const RefState *state, Square square);

bool ref_attacks(const RefState *state, Square from, Square to);

bool ref_is_capture(const RefState *state, Square from, Square to);

// Whether a man of the side to move can go there, without castling and heedless of check.
bool ref_can_move(const RefState *state, Square from, Square to);

bool ref_promotes(const RefState *state, Square from, Square to);

bool ref_is_double_step(const RefState *state, Move move);

// Moves a man, with any promotion or capture en passant, and changes nothing but the cells.
RefState ref_move_piece(const RefState *state, Move move);

// Counts the cells that hold one of `letters`: on any square for a `shade` of -1, or else on the
// dark (0) or the light (1) ones.
int ref_count(const RefState *state, const char *letters, int shade);
