// The transposition table.
#pragma once

#include <stddef.h>

#include "rules/losing/board.h"

typedef enum Bound { BOUND_UPPER = 1, BOUND_LOWER = 2, BOUND_EXACT = 3 } Bound;

typedef struct TableEntry {
    uint64_t key;
    LosingMove move;
    int16_t score; // a forced end counts from the entry's own position
    int16_t depth;
    uint8_t bound;
    uint8_t age;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    size_t count;
    uint64_t salt; // added to stored keys, so that a new one empties the table
    uint8_t age;   // goes up with each search
} Table;

bool table_create(Table *table, int megabytes, Error *error);

void table_free(Table *table);

// Copies the entry for `key`, with its score as seen from `ply` plies above.
bool table_find(const Table *table, uint64_t key, int ply, TableEntry *found);

void table_store(Table *table, TableEntry entry, int ply);
