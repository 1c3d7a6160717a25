// The transposition table, which threads share without locks.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "core/search.h"
#include "rules/losing/board.h"

typedef enum Bound { BOUND_UPPER = 1, BOUND_LOWER = 2, BOUND_EXACT = 3 } Bound;

enum { BUCKET_SLOTS = 4, AGE_STEP = 4 };

typedef struct TableEntry {
    LosingMove move;
    int16_t score; // a forced end counts from the entry's own position
    int16_t depth;
    uint16_t flags; // a Bound, and above it the age
} TableEntry;

// `check` is the key xor the entry, so a slot that two threads wrote at once matches no key.
typedef struct TableSlot {
    _Atomic(uint64_t) check;
    _Atomic(uint64_t) entry;
} TableSlot;

typedef struct Table {
    TableSlot *slots;
    size_t bucket_count;
    uint64_t salt; // added to stored keys, so that a new one empties the table
    uint8_t age;   // goes up by AGE_STEP with each search
    int searches_since_emptied;
} Table;

bool table_create(Table *table, int megabytes, Error *error);

void table_free(Table *table);

static inline void table_empty(Table *table) {
    table->salt++;
    table->searches_since_emptied = -1;
}

static inline void table_begin_search(Table *table) {
    table->age += AGE_STEP;
    table->searches_since_emptied = min_int(table->searches_since_emptied + 1, UINT8_MAX);
}

static inline int16_t nearer_by(int score, int plies) {
    return (int16_t)(!score_is_decisive(score) ? score : score > 0 ? score + plies : score - plies);
}

static inline TableSlot *table_bucket(const Table *table, uint64_t key) {
    return &table->slots[(size_t)((unsigned __int128)key * table->bucket_count >> 64) *
                         BUCKET_SLOTS];
}

// Returns the key that the slot holds.
ALWAYS_INLINE uint64_t table_read(const Table *table, const TableSlot *slot, TableEntry *entry) {
    uint64_t bits = atomic_load_explicit(&slot->entry, memory_order_relaxed);
    memcpy(entry, &bits, sizeof bits);
    return (atomic_load_explicit(&slot->check, memory_order_relaxed) ^ bits) - table->salt;
}

// Copies the entry for `key`, with its score as seen from `ply` plies above.
ALWAYS_INLINE bool table_find(const Table *table, uint64_t key, int ply, TableEntry *found) {
    const TableSlot *bucket = table_bucket(table, key);
    for (int i = 0; i < BUCKET_SLOTS; i++) {
        if (table_read(table, &bucket[i], found) == key) {
            found->score = nearer_by(found->score, -ply);
            return true;
        }
    }
    return false;
}

// The entry's flags are just its Bound.
void table_store(Table *table, uint64_t key, TableEntry entry, int ply);
