// The baseline's beam search through one series: after each move it keeps the best positions, each
// once however it was reached.
#pragma once

#include "plain_uci.h"
#include "rules/series/moves.h"

// What each piece on each square is worth to the player of the series, so that a move is scored
// without being played.
typedef struct Weights {
    int of[PIECE_COUNT][SQUARE_COUNT];
    bool allows_checks;
    int check; // a bonus
} Weights;

typedef struct Line {
    SeriesBoard board;
    uint64_t key; // of the changes since the start
    int score;
    int link; // its last move, or NO_LINK
} Line;

// A line that may go on, and how.
typedef struct Choice {
    int rank; // the higher the better
    int line;
    uint64_t key;
    Move move;
    bool gives_check;
} Choice;

typedef struct Link {
    int previous;
    Move move;
} Link;

enum { NO_LINK = -1, MAX_BEAM_WIDTH = 1 << 16 };

typedef struct Lines {
    const Weights *weights;
    Allowance *allowance;
    Color player;
    int width;
    int count;
    Line *lines;
    Line *earlier;
    Choice *choices;
    int choice_count;
    int least_rank; // of a choice that can still be kept
    uint64_t *seen;
    uint64_t salt;
    Link *links;
    int link_count;
} Lines;

Lines lines_new(void);

void lines_free(Lines *beam);

// Leaves one line, of no moves. A long series narrows the width, to bound memory.
void lines_start(Lines *beam, const SeriesBoard *board, const Weights *weights, int width,
                 Allowance *allowance);

// Extends the lines by a move, and keeps the best. A line whose series is over stays as it is. None
// is left once the allowance is spent.
void lines_extend(Lines *beam);

// Keeps the `count` lines that rank highest, by a choice that the caller has written for each.
void lines_narrow(Lines *beam, int count);

// Extends the lines to the end of the series, and keeps the best `count`.
void lines_finish(Lines *beam, int count);

void lines_trace(const Lines *beam, const Line *line, Turn *turn);
