// The generator of one table. It works on groups (see index.h): 64 positions that differ in the
// last man's square, so a set of `positions` is a bitboard of that man's squares.
#pragma once

#include "base/stop.h"
#include "losing/tablebase/probe.h"

// The WDL of a group's positions, for the side to move: a bitboard of those that are better than a
// loss, one of those better than a blessed loss, and so on. So OR takes the better of two values.
typedef struct GroupWdl {
    Bitboard above[WDL_WIN - WDL_LOSS];
} GroupWdl;

enum { ABOVE_LOSS, ABOVE_BLESSED_LOSS, ABOVE_DRAW, ABOVE_CURSED_WIN, WDL_STEPS };

// Raises these positions to at least `wdl`.
static inline void group_wdl_raise(GroupWdl *values, Bitboard positions, Wdl wdl) {
    for (int step = 0; step < WDL_STEPS; step++) {
        values->above[step] |= step < wdl - WDL_LOSS ? positions : 0;
    }
}

// The positions of a group that have a capture or a pawn move, and the best WDL that those give.
typedef struct ZeroingMoves {
    GroupWdl best;
    Bitboard positions;
} ZeroingMoves;

// Adds a move that is legal in `positions`, and leaves the opponent with `replies`.
static inline void zeroing_add(ZeroingMoves *moves, Bitboard positions, GroupWdl replies) {
    for (int step = 0; step < WDL_STEPS; step++) {
        moves->best.above[step] |= positions & ~replies.above[WDL_STEPS - 1 - step];
    }
    moves->positions |= positions;
}

// A group is passed as a Placement, not always normalised, whose last square is ignored.
static inline int group_last(const Placement *group) {
    return group->ending.count - 1;
}

// The squares of all the men but the last.
static inline Bitboard group_occupied(const Placement *group) {
    Bitboard occupied = 0;
    for (int i = 0; i < group_last(group); i++) {
        occupied |= bb_of(group->squares[i]);
    }
    return occupied;
}

// The group's legal positions: where the last man can stand, or none if the others' squares are
// illegal.
static inline Bitboard group_positions(const Placement *group) {
    Bitboard occupied = 0;
    for (int i = 0; i < group_last(group); i++) {
        Bitboard square = bb_of(group->squares[i]);
        if (!(square & man_squares(group->ending.men[i]) & ~occupied)) {
            return 0;
        }
        occupied |= square;
    }
    return man_squares(group->ending.men[group_last(group)]) & ~occupied;
}

// One for each sequence of up to three men, with each side to move.
enum { BITBASE_COUNT = 2 * PIECE_COUNT * PIECE_COUNT * PIECE_COUNT };

// What all the threads of a build share.
typedef struct GeneratorShared {
    Tablebase *tablebase;   // the tables that are finished
    Bitboard paths[64][64]; // the squares that a move enters, its target included
    // The WDL of every group of a smaller ending, read from its table when first needed.
    GroupWdl *_Atomic bitbases[BITBASE_COUNT];
} GeneratorShared;

typedef struct GroupPositions {
    int group;
    Bitboard positions;
} GroupPositions;

// The frontier of the retrograde analysis, for the wins or for the losses of one side.
typedef struct RetroFrontier {
    Bitboard candidates[MAX_TABLE_GROUPS]; // the positions to examine at the next ply
    bool has_candidates;
    GroupPositions latest[MAX_TABLE_GROUPS]; // what the last ply decided
    int latest_count;
} RetroFrontier;

// The state of the analysis for one side to move, by group.
typedef struct RetrogradeSide {
    GroupWdl wdl[MAX_TABLE_GROUPS]; // until a position is decided, that of its zeroing moves
    Bitboard no_capture[MAX_TABLE_GROUPS];
    Bitboard undecided[MAX_TABLE_GROUPS];
    Bitboard won[MAX_TABLE_GROUPS];
    RetroFrontier wins;
    RetroFrontier losses;
} RetrogradeSide;

// One thread's memory. It starts zeroed, and serves one ending after another.
typedef struct Generator {
    RawTable table;
    RetrogradeSide sides[2];
    // The pawn slice being solved: the groups in which all pawns stand on the same squares.
    int first_group;
    int end_group;
    GeneratorShared *shared;
    const Stop *stop;
    Error *error;
    bool has_failed; // from then on, values mean nothing
} Generator;

// These two fill the table of `gen->table.ending`, unless they fail or the stop falls due. The
// first is for endings with a piece, and the second for those of pawns alone.
SIMD_DECLARE(void, retrograde_solve, Generator *gen);
void pawn_ending_solve(Generator *gen);

// The captures of the side to move, except those en passant.
SIMD_DECLARE(ZeroingMoves, conversions_captures, Generator *gen, const Placement *group);

// Adds the captures en passant of the man `stepper`, which has just made a double step. The last
// man must not be a pawn.
SIMD_DECLARE(void, conversions_add_en_passant, Generator *gen, const Placement *group, int stepper,
             ZeroingMoves *captures);

// The WDL of these positions, in a group of an ending that is finished.
SIMD_DECLARE(GroupWdl, conversions_probe, Generator *gen, const Placement *group,
             Bitboard positions);
