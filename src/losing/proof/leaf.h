// Where a proof may end: what the rules and the tables say of a position, with no search.
#pragma once

#include "losing/proof/claim.h"
#include "losing/tables/tables.h"

typedef struct Referee {
    Tables *tables; // or NULL
    int table_men;
    Repeats repeats;
} Referee;

typedef struct Leaf {
    int limit; // see goal.h
    bool is_from_table;
} Leaf;

void referee_start(Referee *referee, Tables *tables, const Claim *claim);

static inline bool referee_has_table(const Referee *referee, const LosingBoard *board) {
    return bits64_count(losing_occupied(board)) <= referee->table_men;
}

// Fails only for a table that cannot be read.
bool referee_judge(const Referee *referee, const LosingBoard *board, Goal goal, Leaf *leaf,
                   Error *error);
