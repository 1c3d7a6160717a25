// The inside of a Tablebase, which the probing code shares with the generator and the verifier.
#pragma once

#include <stdatomic.h>

#include "base/threads.h"
#include "losing/tablebase/file.h"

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
    Mutex lock;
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
    // The entry of a position of at most MAX_TABLE_MEN men, in which the waiting side has some. It
    // reads files that were not there on opening too.
    bool (*probe)(Tablebase *tablebase, const LosingBoard *board, Metric metric, TableEntry *entry,
                  Error *error);
    BlockCache cache;
    char *directory;
    EndingSet found[METRIC_COUNT]; // as files, on opening
    EndingSet covered[METRIC_COUNT];
    int most_men;
    int complete_men[METRIC_COUNT];
    OpenTable *_Atomic open[METRIC_COUNT][ENDING_NUMBERS]; // NULL until first probed
};

SIMD_DECLARE(bool, probe_board, Tablebase *tablebase, const LosingBoard *board, Metric metric,
             TableEntry *entry, Error *error);

// The slow paths of a probe: opening a table, and a miss in the block cache.
OpenTable *probe_open_table(Tablebase *tablebase, const Ending *ending, Metric metric,
                            Error *error);
bool probe_load_block(Tablebase *tablebase, OpenTable *table, size_t byte, uint64_t *word,
                      Error *error);
