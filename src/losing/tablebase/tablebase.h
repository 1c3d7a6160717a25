// Probes the endgame tablebase of Losing Chess: a folder with one table for each ending, which
// job.h builds. docs/tables.md has the values and the file format.
#pragma once

#include <limits.h>

#include "losing/tablebase/ending.h"
#include "rules/losing/moves.h"

enum {
    TABLE_CLOCK_LIMIT = 100, // plies, by the fifty-move rule
    USUAL_TABLE_CACHE_MB = 256,
    MAX_TABLE_MOVES = (MAX_TABLE_MEN - 1) * 27, // a queen has 27 at most, and a pawn 15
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

// The distance to win (DTW) is the number of plies to the end of the game, when the winner hurries
// and the loser stalls, and without the fifty-move rule. It is positive for a win, negative for a
// loss and 0 in a finished game. This stands for none: in a draw, or where a table lacks them.
enum { NO_DTW = INT_MIN };

// Whether the game surely ends so soon under the fifty-move rule too, from this clock. Otherwise
// the rule may call for a longer way, or draw the game.
static inline bool dtw_is_sure(int dtw, int clock) {
    return dtw != NO_DTW && (dtw == 0 || clock + abs(dtw) <= TABLE_CLOCK_LIMIT);
}

// Any number of threads may probe one Tablebase at once.
typedef struct Tablebase Tablebase;

// Files are mapped when first needed, so this fails only for lack of memory or too long a path.
// Blocks that have been read stay in a cache that grows to `cache_mb` at most.
Tablebase *tablebase_open(const char *directory, int cache_mb, Error *error);

// NULL is allowed.
void tablebase_close(Tablebase *tablebase);

// The endings that are *covered*: their tables were there on opening, with those of all that their
// captures lead to. Any subset of the tables will do. For NULL, the set is empty.
const EndingSet *tablebase_endings(const Tablebase *tablebase);

// The most men of any ending that is covered, and the most for which all are; or 0, as for NULL.
int tablebase_most_men(const Tablebase *tablebase);
int tablebase_complete_men(const Tablebase *tablebase);

// Whether a position's ending is covered. For NULL, none is.
bool tablebase_covers(const Tablebase *tablebase, const LosingBoard *board);

// The most men for which all endings have distances to win, or 0; whether any ending has them; and
// whether all that are covered have.
int tablebase_complete_dtw_men(const Tablebase *tablebase);
bool tablebase_has_some_dtw(const Tablebase *tablebase);
bool tablebase_has_all_dtw(const Tablebase *tablebase);

// From now on, covers only those of the folder's endings that are `allowed`. No other thread may be
// using the tablebase.
void tablebase_restrict(Tablebase *tablebase, const EndingSet *allowed);

// Fails, naming a missing file, if the folder has a table that cannot be used without it, or has a
// gap in what looks like a full set of up to USUAL_TABLE_MEN.
bool tablebase_check_usable(const Tablebase *tablebase, Error *error);

// Fails for more than MAX_TABLE_MEN men, unless a side has none, and for a table that is missing,
// cut short or corrupt, which the error names.
bool tablebase_probe(Tablebase *tablebase, const LosingBoard *board, TablebaseValue *value,
                     Error *error);

// Gives the distance to win, or NO_DTW. Fails only for a file that is there but cannot be read.
bool tablebase_probe_dtw(Tablebase *tablebase, const LosingBoard *board, int *dtw, Error *error);

typedef struct TablebaseMove {
    LosingMove move;
    TablebaseValue value; // this and the next for the side that makes the move, and counting it
    int dtw;
} TablebaseMove;

typedef struct TablebaseMoves {
    int count; // 0 in a finished game
    TablebaseMove moves[MAX_TABLE_MOVES];
} TablebaseMoves;

// Values every legal move, best first by DTZ. From any clock, the first move keeps a win that the
// fifty-move rule allows, and in a lost position it resists longest. Fails as tablebase_probe does.
bool tablebase_rank_moves(Tablebase *tablebase, const LosingBoard *board, TablebaseMoves *ranked,
                          Error *error);

// The same, without the moves into an ending that is not covered. From one that is, those can only
// be promotions.
bool tablebase_rank_covered_moves(Tablebase *tablebase, const LosingBoard *board,
                                  TablebaseMoves *ranked, Error *error);

// tablebase_probe and tablebase_rank_moves for a Position. It refuses any game but Losing Chess.
bool tablebase_probe_position(Tablebase *tablebase, const Position *position, TablebaseValue *value,
                              TablebaseMoves *ranked, Error *error);
