// The inside of a Tablebase, which the probing code and the generator share: how values back up
// over a move, the block cache, and the look-up of one stored entry.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "losing/tablebase/file.h"

// What a move is worth to its maker, from the value of the position after it.
static inline TablebaseValue value_before_move(TablebaseValue after, bool zeroes) {
    if (after.wdl == WDL_DRAW) {
        return after;
    }
    int zeroing_plies = abs(after.wdl) == WDL_WIN ? 1 : CURSED_PLIES;
    return value_of_entry(
        entry_of(after.wdl < WDL_DRAW, zeroes ? zeroing_plies : abs(after.dtz) + 1));
}

// Higher is better: quick wins, slow wins, draws, slow losses, quick losses.
static inline int value_order(TablebaseValue value) {
    return value.wdl * UINT16_MAX - value.dtz;
}

enum { BLOCK_WORDS = TABLE_BLOCK_BYTES / sizeof(uint64_t) };

// The serial number under which a block last entered the cache, or 0.
typedef _Atomic uint64_t CacheTicket;

// The block cache: decompressed blocks in a ring, where each new one replaces the oldest. Writers
// take the lock. Readers take none: as with a seqlock, they read first, and then check that the
// block was not being replaced.
typedef struct BlockCache {
    _Atomic uint64_t *words; // allocated when the first table is opened
    uint64_t capacity;       // in blocks, a power of two
    CacheTicket latest;
    pthread_mutex_t lock;
} BlockCache;

// Reads one word of a block. False if the block is not in the cache.
static inline bool cache_read(BlockCache *cache, CacheTicket *ticket, size_t index,
                              uint64_t *word) {
    uint64_t number = atomic_load_explicit(ticket, memory_order_acquire);
    size_t start = (number & (cache->capacity - 1)) * BLOCK_WORDS;
    *word = atomic_load_explicit(&cache->words[start + index], memory_order_acquire);
    return atomic_load_explicit(&cache->latest, memory_order_relaxed) - number < cache->capacity;
}

typedef struct OpenTable {
    TableFile file;
    size_t entry_bytes;
    CacheTicket tickets[]; // by block
} OpenTable;

struct Tablebase {
    bool (*probe)(Tablebase *tablebase, const LosingBoard *board, TablebaseValue *value,
                  Error *error);
    BlockCache cache;
    char *directory;
    int men;
    uint16_t numbers[ENDING_KEY_COUNT];    // from ending_key to the place in endings_list
    OpenTable *_Atomic open[ENDING_COUNT]; // in that order; NULL until first probed
};

SIMD_DECLARE(bool, probe_board, Tablebase *tablebase, const LosingBoard *board,
             TablebaseValue *value, Error *error);

// The slow paths of probe_entry: opening a table, and a miss in the block cache.
OpenTable *probe_open_table(Tablebase *tablebase, const Ending *ending, Error *error);
bool probe_load_block(Tablebase *tablebase, OpenTable *table, size_t byte, uint64_t *word,
                      Error *error);

// Reads the stored value of a position in which both sides have men, and the mover has no capture.
ALWAYS_INLINE bool probe_entry(Tablebase *tablebase, Placement placement, DtzEntry *entry,
                               Error *error) {
    placement_normalise(&placement);
    const Ending *ending = &placement.ending;
    OpenTable *table = tablebase->open[tablebase->numbers[ending_key(ending)]];
    if (!table && !(table = probe_open_table(tablebase, ending, error))) {
        return false;
    }
    size_t byte = index_in_table(&placement) * table->entry_bytes;
    uint64_t word;
    if (!cache_read(&tablebase->cache, &table->tickets[byte / TABLE_BLOCK_BYTES],
                    byte / sizeof word % BLOCK_WORDS, &word) &&
        !probe_load_block(tablebase, table, byte, &word, error)) {
        return false;
    }
    *entry = (DtzEntry)(word >> byte % sizeof word * 8) & (table->entry_bytes == 1 ? 0xff : 0xffff);
    return true;
}

// The same, with the loops over the men unrolled.
ALWAYS_INLINE bool probe_entry_unrolled(Tablebase *tablebase, Placement placement, DtzEntry *entry,
                                        Error *error) {
    switch (placement.ending.count) {
    case 2:
        placement.ending.count = 2;
        return probe_entry(tablebase, placement, entry, error);
    case 3:
        placement.ending.count = 3;
        return probe_entry(tablebase, placement, entry, error);
    default:
        placement.ending.count = MAX_TABLEBASE_MEN;
        return probe_entry(tablebase, placement, entry, error);
    }
}
