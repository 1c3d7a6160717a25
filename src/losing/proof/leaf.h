// Where a proof may end: what the rules and the tables say of a position, with no search.
#pragma once

#include "losing/proof/claim.h"
#include "losing/tablebase/tablebase.h"

typedef struct LeafJudge {
    Tablebase *tablebase; // or NULL
    int table_men;
    const Repeats *repeats;
} LeafJudge;

typedef struct Leaf {
    int limit; // see goal.h
    bool is_from_table;
} Leaf;

static inline bool leaf_has_table(const LeafJudge *judge, const LosingBoard *board) {
    return bb_count(losing_occupied(board)) <= judge->table_men;
}

// Fails only for a table that cannot be read.
bool leaf_judge(const LeafJudge *judge, const LosingBoard *board, Goal goal, Leaf *leaf,
                Error *error);
