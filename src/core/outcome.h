#pragma once

#include "core/piece.h"

typedef enum Result { RESULT_NONE, RESULT_WHITE_WINS, RESULT_BLACK_WINS, RESULT_DRAW } Result;

typedef enum Reason {
    REASON_NONE,
    // These end a game on the board.
    REASON_NO_PIECES,
    REASON_STALEMATE,
    REASON_CHECKMATE,
    REASON_PROGRESSIVE_CHECKMATE,
    // These draws end a game in play, but a record may go on past them.
    REASON_DEAD_POSITION,
    REASON_REPETITION,
    REASON_FIFTY_MOVES,
    REASON_TEN_SERIES,
    REASON_SERIES_LIMIT,
} Reason;

typedef struct Outcome {
    Result result;
    Reason reason;
} Outcome;

static inline Result win_for(Color color) {
    return color == WHITE ? RESULT_WHITE_WINS : RESULT_BLACK_WINS;
}

// "*", "1-0", "0-1" or "1/2-1/2".
const char *result_text(Result result);

// Such as "no-pieces"; NULL for REASON_NONE.
const char *reason_name(Reason reason);

// Such as "White wins"; for a finished game only.
const char *result_phrase(Result result);

// Such as "by checkmate"; for a finished game only.
const char *reason_phrase(Reason reason);
