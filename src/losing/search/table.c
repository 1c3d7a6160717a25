#include "losing/search/table.h"

#include <stdlib.h>

#include "core/search.h"

// The pages come zeroed as they are first touched, so a large table costs no time up front.
bool table_create(Table *table, int megabytes, Error *error) {
    *table = (Table){.count = ((size_t)megabytes << 20) / sizeof(TableEntry)};
    table->entries = calloc(table->count, sizeof(TableEntry));
    return table->entries || FAIL(error, "cannot allocate %d MB of hash", megabytes);
}

void table_free(Table *table) {
    free(table->entries);
}

static TableEntry *slot_for(const Table *table, uint64_t key) {
    return &table->entries[key % table->count];
}

static int16_t nearer_by(int score, int plies) {
    bool is_forced = abs(score) > MATE_SCORE - MATE_RANGE;
    return (int16_t)(!is_forced ? score : score > 0 ? score + plies : score - plies);
}

bool table_find(const Table *table, uint64_t key, int ply, TableEntry *found) {
    const TableEntry *slot = slot_for(table, key);
    if (slot->key != key + table->salt) {
        return false;
    }
    *found = *slot;
    found->score = nearer_by(slot->score, -ply);
    return true;
}

void table_store(Table *table, TableEntry entry, int ply) {
    enum { DEPTH_WORTH_KEEPING = 8 };
    TableEntry *slot = slot_for(table, entry.key);
    if (slot->age != table->age || entry.depth + DEPTH_WORTH_KEEPING >= slot->depth) {
        entry.score = nearer_by(entry.score, ply);
        entry.key += table->salt;
        entry.age = table->age;
        *slot = entry;
    }
}
