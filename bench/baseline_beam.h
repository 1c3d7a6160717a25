// The baseline's beam search through one series: after each move it keeps the best positions, each
// once however it was reached.
#pragma once

#include "plain_uci.h"
#include "rules/series/moves.h"

// A piece-square table for the player of the series, so that a move is scored without being played.
typedef struct BaselineTable {
    int of[PIECE_COUNT][SQUARE_COUNT];
    bool allows_checks;
    int check; // a bonus
} BaselineTable;

typedef struct BeamLine {
    SeriesBoard board;
    uint64_t key; // of the changes since the start
    int score;
    int link; // its last move, or NO_LINK
} BeamLine;

// A move by which a line may be extended.
typedef struct Extension {
    int rank; // the higher the better
    int line;
    uint64_t key;
    Move move;
    bool gives_check;
} Extension;

typedef struct MoveLink {
    int previous;
    Move move;
} MoveLink;

enum { NO_LINK = -1, MAX_BEAM_WIDTH = 1 << 16 };

typedef struct LineBeam {
    const BaselineTable *table;
    Allowance *allowance;
    Color player;
    int width;
    int count;
    BeamLine *lines;
    BeamLine *earlier;
    Extension *extensions;
    int extension_count;
    int least_rank; // of a choice that can still be kept
    uint64_t *seen;
    uint64_t salt;
    MoveLink *links;
    int link_count;
} LineBeam;

LineBeam lines_new(void);

void lines_free(LineBeam *beam);

// Leaves one line, of no moves. A long series narrows the width, to bound memory.
void lines_start(LineBeam *beam, const SeriesBoard *board, const BaselineTable *table, int width,
                 Allowance *allowance);

// Extends the lines by a move, and keeps the best. A line whose series is over stays as it is. None
// is left once the allowance is spent.
void lines_extend(LineBeam *beam);

// Keeps the `count` lines that rank highest. The caller has written their ranks in `extensions`.
void lines_narrow(LineBeam *beam, int count);

// Extends the lines to the end of the series, and keeps the best `count`.
void lines_finish(LineBeam *beam, int count);

void lines_trace(const LineBeam *beam, const BeamLine *line, Turn *turn);
