// The generator of one table, in either metric. It first scores the moves that lead into finished
// tables (conversions.simd.c), and then solves the ending itself (retrograde.simd.c).
#pragma once

#include "losing/tablebase/file.h"

// A finished table, seen with its men in another order.
typedef struct TableView TableView;

// The men of a group with one side to move, and the views that their captures lead into: by taker,
// victim and the taker's role afterwards, and NULL until needed.
typedef struct CaptureTargets {
    Ending ending;
    Color side;
    TableView *views[MAX_TABLE_MEN][MAX_TABLE_MEN][ROLE_COUNT];
} CaptureTargets;

// One thread's memory. It starts zeroed, and serves one table after another.
typedef struct Generator {
    RawTable table;
    void *slice_memory; // of retrograde_bytes
    void *memory;       // that it and the table lie in
    size_t memory_bytes;
    Bitboard paths[64][64];    // the squares that a move enters, its target included
    CaptureTargets targets[2]; // of the table's own ending, by side
    TableView *views;          // a list of all that are open
    const char *directory;
    const Stop *stop;
    Error *error;
    bool has_failed;
    bool has_ended; // by a failure or the stop; from then on, values mean nothing
} Generator;

// The most memory that building a table of this ending takes.
size_t generator_bytes(const Ending *ending);

// Builds a table from those in `directory` that its ending turns into, and saves it there. If the
// stop falls due it may save nothing, which is no failure. `tablebase` is that of the same folder.
bool generator_build(Generator *gen, const Ending *ending, Metric metric, Tablebase *tablebase);

// Frees the memory that the generator has kept. It can then be used again.
void generator_clear(Generator *gen);

// For `generator_fail(gen, FAIL(gen->error, ...))`.
static inline void generator_fail(Generator *gen, bool has_succeeded) {
    gen->has_failed |= !has_succeeded;
    gen->has_ended |= !has_succeeded;
}

// For loops over groups. It reads the clock only now and then.
static inline bool generator_goes_on(Generator *gen, size_t group) {
    enum { GROUPS_PER_STOP_CHECK = 4096 };
    gen->has_ended |= group % GROUPS_PER_STOP_CHECK == 0 && stop_is_due(gen->stop);
    return !gen->has_ended;
}

// The groups in a pawn slice: those in which all pawns stand on the same squares.
static inline size_t slice_groups(const Ending *ending) {
    return ending_has_pawns(ending) ? (size_t)1 << 6 * (ending->count - 1 - ending_pawns(ending))
                                    : index_groups(ending);
}

// For an ending with a piece. The first sets the table's `needed` to the positions without a
// capture, and its `entries` to the score of the best capture or promotion. The second goes on from
// there, and finishes the table.
SIMD_DECLARE(void, conversions_score, Generator *gen);
SIMD_DECLARE(void, retrograde_solve, Generator *gen);

// The memory that retrograde_solve needs, for each group of a slice and each side.
enum { RETROGRADE_GROUP_BYTES = 6 * sizeof(Bitboard) + 1 };

// A slice's arrays are padded to whole rows of 64 groups.
static inline size_t retrograde_groups(const Ending *ending) {
    return (slice_groups(ending) + 63) / 64 * 64;
}

// Where the man `stepper` has just made a double step that can be taken en passant, gives the score
// of the best capture in each position. Otherwise it is false.
SIMD_DECLARE(bool, conversions_en_passant, Generator *gen, const Placement *group, int stepper,
             GroupBytes *best);

// Closes all views, and points `targets` at the table's ending.
SIMD_DECLARE(void, conversions_reset, Generator *gen);

// Fills the table of an ending of pawns alone.
void pawn_ending_solve(Generator *gen, Tablebase *tablebase);
