#include "losing/search/table.h"

#include <limits.h>

#include "base/pages.h"

enum { DEPTH_PER_AGE = 16, DEPTH_WORTH_KEEPING = 12 };

static size_t bytes_of(const Table *table) {
    return table->bucket_count * BUCKET_SLOTS * sizeof(TableSlot);
}

bool table_create(Table *table, int megabytes, Error *error) {
    *table =
        (Table){.bucket_count = ((size_t)megabytes << 20) / (BUCKET_SLOTS * sizeof(TableSlot))};
    table->slots = pages_new(bytes_of(table));
    return table->slots || FAIL(error, "cannot allocate %d MB of hash", megabytes);
}

void table_free(Table *table) {
    pages_free(table->slots, bytes_of(table));
}

// What was stored before the table was emptied is worth nothing, so a new game is as in a new
// table.
static int worth_of(const Table *table, const TableEntry *entry) {
    int searches_ago = (uint8_t)(table->age - (entry->flags & ~BOUND_EXACT)) / AGE_STEP;
    bool is_void = !(entry->flags & BOUND_EXACT) || searches_ago > table->searches_since_emptied;
    return is_void ? INT_MIN : entry->depth - DEPTH_PER_AGE * searches_ago;
}

static bool is_win(const TableEntry *entry) {
    return entry->score > 0 && score_is_forced(entry->score) && entry->flags & BOUND_LOWER;
}

// A win stays true at any depth, so only a quicker one replaces it.
static bool outweighs(const Table *table, const TableEntry *old, const TableEntry *entry) {
    if (is_win(old)) {
        return entry->score < old->score;
    }
    return !is_win(entry) && (entry->flags & BOUND_EXACT) != BOUND_EXACT &&
           entry->depth + DEPTH_WORTH_KEEPING < worth_of(table, old);
}

void table_store(Table *table, uint64_t key, TableEntry entry, int ply) {
    entry.score = nearer_by(entry.score, ply);
    TableSlot *bucket = table_bucket(table, key);
    TableSlot *slot = bucket;
    int least = INT_MAX;
    for (int i = 0; i < BUCKET_SLOTS; i++) {
        TableEntry old;
        if (table_read(table, &bucket[i], &old) == key) {
            if (outweighs(table, &old, &entry)) {
                return;
            }
            entry.move = entry.move ? entry.move : old.move;
            slot = &bucket[i];
            break;
        }
        slot = worth_of(table, &old) < least ? &bucket[i] : slot;
        least = min_int(least, worth_of(table, &old));
    }
    entry.flags |= table->age;
    uint64_t bits;
    memcpy(&bits, &entry, sizeof bits);
    atomic_store_explicit(&slot->entry, bits, memory_order_relaxed);
    atomic_store_explicit(&slot->check, (key + table->salt) ^ bits, memory_order_relaxed);
}
