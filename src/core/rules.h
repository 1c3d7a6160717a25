// A variant's rules are one table of facts and functions. What else it offers, such as an engine or
// a solver, is declared in engine/capabilities.h.
#pragma once

#include "core/position.h"

// Why a piece may not make a move. Later values say more, and are preferred in messages.
typedef enum Refusal {
    REFUSAL_UNREACHABLE,
    REFUSAL_EXPOSES_KING,
    REFUSAL_EARLY_CHECK,
    REFUSAL_MUST_CAPTURE,
} Refusal;

// What becomes of a check before the last move of a series.
typedef enum EarlyCheck {
    EARLY_CHECK_ILLEGAL,
    EARLY_CHECK_IF_MATE,
    EARLY_CHECK_ENDS_SERIES
} EarlyCheck;

// Functions that take an Error fail only past MAX_CROSS_CHECKS or out of memory, apart from
// `validate`. All of them ignore the draws that a record may go on past.
struct Rules {
    const char *name;           // on the command line
    const char *title;          // in sentences
    const char *uci_name;       // as a value of UCI_Variant
    const char *pgn_name;       // in the Variant tag
    const char *const *aliases; // other names that are read; ends with NULL
    const char *start_fen;
    int size;
    bool has_series;
    bool has_ten_series; // whether that draw applies unless the players agree otherwise
    EarlyCheck early_check;
    bool has_castling;
    bool has_compulsory_captures;
    bool always_records_start; // whether a PGN has a FEN tag for `start_fen` too

    // Refuses an impossible set-up, and drops impossible rights.
    bool (*validate)(Position *position, Error *error);

    // Lists the legal moves: all of them for NO_SQUARE, or those that end on `to`.
    bool (*legal_moves)(const Position *position, Square to, MoveList *moves, Error *error);

    // Plays a legal move.
    void (*play)(Position *position, Move move);

    bool (*in_check)(const Position *position);

    // The result on the board.
    bool (*outcome)(const Position *position, Outcome *outcome, Error *error);

    // Explains an illegal move by a piece of the side to move.
    Refusal (*refusal)(const Position *position, Move move);

    bool (*is_dead)(const Position *position);

    // For an unfinished position that is not dead. See position_can_win.
    bool (*can_win)(const Position *position, Color color);

    // Lists what the side that is not on move might be able to play next, without promotions.
    // NULL in a series game.
    void (*premoves)(const Position *position, MoveList *moves);

    // Counts the paths of `depth` moves, at least 1, on the variant's fast board.
    bool (*perft)(const Position *position, int depth, uint64_t *count, Error *error);
};
