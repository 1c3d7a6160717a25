// The AND/OR search behind prover.h, in which a ply is a whole series.
#pragma once

#include "series/mate/killers.h"
#include "series/solve/prover.h"

// The deepest search, in series of the side with the goal. An exact ending may add to them.
enum { MAX_PROOF_SERIES = 8, KILLER_PLIES = 2 * MAX_PROOF_SERIES };

typedef struct GoalEntry GoalEntry;

struct SeriesProver {
    int hash_mb;
    const Rules *rules; // that the tables are for
    GoalEntry *entries;
    size_t entry_count;
    NoMateTable no_mates;
    MateSearch mate_search;
    EndingCache endings;
    int64_t ending_credit; // the nodes that the tables of endings may take
    int64_t ending_price;  // the credit that it takes to begin on one
    uint64_t credited;     // the node count up to which the credit is reckoned
    size_t walk_bytes;     // that are left for the ends of series
    // By the number of the series.
    KillerMates mates[KILLER_PLIES];
    KillerMates series[KILLER_PLIES]; // not mates, but whole series that decided a node
};

// One attempt at a goal.
typedef struct GoalSearch {
    SeriesProver *prover;
    SeriesWorker *worker;
    Goal goal;
    bool has_ten_series;
    int horizon;        // the last series that is searched
    int deadline;       // the last in which mate may fall, by an exact ending
    uint64_t max_ends;  // a series with more, by the estimate, is not covered
    uint64_t max_nodes; // of the whole budget, of which the attempt may have only a part
    MoveLine *line;     // for the series that decides the root, or the longest defence; may be NULL
    bool wants_effort;  // set if more effort might have settled something
} GoalSearch;

typedef struct GoalResult {
    Tristate is_met; // TRI_NO holds up to the horizon
    int mate_series; // for a win, the series in which mate falls at the latest
} GoalResult;

// The effort, in nodes, sets how widely it searches. It takes more while every defence is answered.
GoalResult goal_search(GoalSearch *search, const SeriesState *start, uint64_t effort);

// Allocates the empty table of a prover.
bool goal_table_create(SeriesProver *prover, size_t bytes);
