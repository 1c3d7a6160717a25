// Probes the endgame tablebase of Losing Chess: a folder with one table for each ending, which
// job.h builds. docs/tables.md has the values and the file format.
#pragma once

#include "base/error.h"
#include "rules/losing/moves.h"

enum {
    MIN_TABLEBASE_MEN = 2,
    MAX_TABLEBASE_MEN = 4,
    TABLE_CLOCK_LIMIT = 100, // plies, by the fifty-move rule
    USUAL_TABLE_CACHE_MB = 256,
    MAX_TABLE_MOVES = 96, // three queens have 81 at most
};

// Win, draw or loss (WDL), with Syzygy's values. The fifty-move rule turns a cursed win and a
// blessed loss into draws, whatever the clock.
typedef enum Wdl {
    WDL_LOSS = -2,
    WDL_BLESSED_LOSS,
    WDL_DRAW,
    WDL_CURSED_WIN,
    WDL_WIN,
} Wdl;

// For the side to move, with the fifty-move clock at 0.
typedef struct TablebaseValue {
    Wdl wdl;
    // The distance to zeroing (DTZ): plies up to and including the next capture or pawn move, or to
    // the end of the game, when the winner hurries and the loser stalls. It is exact, has the sign
    // of `wdl`, and is 0 in a draw and in a finished game. Only cursed and blessed values exceed
    // 100.
    int dtz;
} TablebaseValue;

// WDL_WIN, WDL_DRAW or WDL_LOSS: what best play gives from this fifty-move clock.
static inline Wdl wdl_at_clock(TablebaseValue value, int clock) {
    return value.dtz == 0 || clock + abs(value.dtz) <= TABLE_CLOCK_LIMIT ? value.wdl : WDL_DRAW;
}

// Any number of threads may probe one Tablebase at once.
typedef struct Tablebase Tablebase;

// Files are mapped when first needed, so this fails only for lack of memory or too long a path.
// Blocks that have been read stay in a cache that grows to `cache_mb` at most.
Tablebase *tablebase_open(const char *directory, int cache_mb, Error *error);

// NULL is allowed.
void tablebase_close(Tablebase *tablebase);

// The most men for which every file was there on opening, or 0.
int tablebase_men(const Tablebase *tablebase);

// Fails, naming a missing file, if the folder has some tables for more men than tablebase_men.
bool tablebase_check_complete(const Tablebase *tablebase, Error *error);

// Fails for more than MAX_TABLEBASE_MEN men, unless a side has none, and for a table that is
// missing, cut short or corrupt, which the error names.
bool tablebase_probe(Tablebase *tablebase, const LosingBoard *board, TablebaseValue *value,
                     Error *error);

typedef struct TablebaseMove {
    LosingMove move;
    TablebaseValue value; // for the side that makes the move, which `dtz` counts
} TablebaseMove;

typedef struct TablebaseMoves {
    int count; // 0 in a finished game
    TablebaseMove moves[MAX_TABLE_MOVES];
} TablebaseMoves;

// Values every legal move, best first. From any clock, the first move keeps a win that the
// fifty-move rule allows, and in a lost position it resists longest. Fails as tablebase_probe does.
bool tablebase_rank_moves(Tablebase *tablebase, const LosingBoard *board, TablebaseMoves *ranked,
                          Error *error);

// tablebase_probe and tablebase_rank_moves for a Position. It refuses any game but Losing Chess.
bool tablebase_probe_position(Tablebase *tablebase, const Position *position, TablebaseValue *value,
                              TablebaseMoves *ranked, Error *error);
