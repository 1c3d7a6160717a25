// The transposition table (TT). Threads share it without locks, by Hyatt and Mann's xor trick.
// Buckets of four entries fill a cache line, and replacement prefers depth and youth.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "core/search.h"
#include "rules/losing/board.h"

typedef enum Bound { BOUND_UPPER = 1, BOUND_LOWER = 2, BOUND_EXACT = 3 } Bound;

enum { BUCKET_SLOTS = 4, AGE_STEP = 4 };

typedef struct TtEntry {
    LosingMove move;
    int16_t score; // a mate score counts from the entry's own position
    int16_t depth;
    uint16_t flags; // a Bound, and above it the age
} TtEntry;

// `check` is the key xor the entry, so a slot that two threads wrote at once matches no key.
typedef struct TtSlot {
    _Atomic(uint64_t) check;
    _Atomic(uint64_t) entry;
} TtSlot;

typedef struct TranspositionTable {
    TtSlot *slots;
    size_t bucket_count;
    uint64_t salt; // added to stored keys, so that a new one clears the table in constant time
    uint8_t age;   // goes up by AGE_STEP with each search
    int searches_since_clear;
} TranspositionTable;

bool tt_create(TranspositionTable *tt, int megabytes, Error *error);

void tt_free(TranspositionTable *tt);

static inline void tt_clear(TranspositionTable *tt) {
    tt->salt++;
    tt->searches_since_clear = -1;
}

static inline void tt_new_search(TranspositionTable *tt) {
    tt->age += AGE_STEP;
    tt->searches_since_clear = min_int(tt->searches_since_clear + 1, UINT8_MAX);
}

// Makes a decisive score count from a position so many plies further on.
static inline int16_t tt_shift_score(int score, int plies) {
    return (int16_t)(!score_is_decisive(score) ? score : score > 0 ? score + plies : score - plies);
}

static inline TtSlot *tt_bucket(const TranspositionTable *tt, uint64_t key) {
    return &tt->slots[key_scale(key, tt->bucket_count) * BUCKET_SLOTS];
}

// Returns the key that the slot holds.
ALWAYS_INLINE uint64_t tt_read(const TranspositionTable *tt, const TtSlot *slot, TtEntry *entry) {
    uint64_t bits = atomic_load_explicit(&slot->entry, memory_order_relaxed);
    memcpy(entry, &bits, sizeof bits);
    return (atomic_load_explicit(&slot->check, memory_order_relaxed) ^ bits) - tt->salt;
}

// Copies the entry for `key`, with its score as seen from `ply` plies above.
ALWAYS_INLINE bool tt_probe(const TranspositionTable *tt, uint64_t key, int ply, TtEntry *found) {
    const TtSlot *bucket = tt_bucket(tt, key);
    for (int i = 0; i < BUCKET_SLOTS; i++) {
        if (tt_read(tt, &bucket[i], found) == key) {
            found->score = tt_shift_score(found->score, -ply);
            return true;
        }
    }
    return false;
}

// The entry's flags are just its Bound.
void tt_store(TranspositionTable *tt, uint64_t key, TtEntry entry, int ply);
