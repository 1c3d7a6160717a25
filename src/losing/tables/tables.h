// Looks Losing Chess endings up in the tables that job.h makes. See docs/tables.md.
#pragma once

#include "base/error.h"
#include "rules/losing/moves.h"

enum {
    MIN_TABLE_MEN = 2,
    MAX_TABLE_MEN = 4,
    TABLE_CLOCK_LIMIT = 100, // plies, by the fifty-move rule
    USUAL_TABLE_CACHE_MB = 256,
    MAX_TABLE_MOVES = 96, // three queens have 81 at most
};

// The fifty-move rule turns a cursed win and a blessed loss into draws, whatever the clock.
typedef enum Wdl {
    WDL_LOSS = -2,
    WDL_BLESSED_LOSS,
    WDL_DRAW,
    WDL_CURSED_WIN,
    WDL_WIN,
} Wdl;

// For the side to move, with the fifty-move clock at 0.
typedef struct TableValue {
    Wdl wdl;
    // Plies up to and including the next capture or pawn move, or to the end of the game, when the
    // winner hurries and the loser stalls. It is exact, has the sign of `wdl`, and is 0 in a draw
    // and in a finished game. Just the cursed and blessed values lie beyond 100.
    int dtz;
} TableValue;

// WDL_WIN, WDL_DRAW or WDL_LOSS: what best play gives from this fifty-move clock.
static inline Wdl table_value_at_clock(TableValue value, int clock) {
    return value.dtz == 0 || clock + abs(value.dtz) <= TABLE_CLOCK_LIMIT ? value.wdl : WDL_DRAW;
}

// Any number of threads may probe one Tables at once.
typedef struct Tables Tables;

// Files are mapped when first needed, so this fails only for lack of memory or too long a path.
// Blocks that have been read stay in a cache that grows to `cache_mb` at most.
Tables *tables_open(const char *directory, int cache_mb, Error *error);

// NULL is allowed.
void tables_close(Tables *tables);

// The most men for which every file was there on opening, or 0.
int tables_men(const Tables *tables);

// Fails, naming a missing file, if there are some tables for more men than that.
bool tables_check_complete(const Tables *tables, Error *error);

// Fails for more than MAX_TABLE_MEN men, unless a side has none, and for a table that is missing,
// cut short or corrupt, which the error names.
bool tables_probe(Tables *tables, const LosingBoard *board, TableValue *value, Error *error);

typedef struct TableMove {
    LosingMove move;
    TableValue value; // for the side that makes the move, which `dtz` counts
} TableMove;

typedef struct TableMoves {
    int count; // 0 in a finished game
    TableMove moves[MAX_TABLE_MOVES];
} TableMoves;

// Values every legal move, best first. From any clock, the first move keeps a win that the
// fifty-move rule allows, and in a lost position it resists longest. Fails as tables_probe does.
bool tables_rank_moves(Tables *tables, const LosingBoard *board, TableMoves *ranked, Error *error);
