// Unpacked blocks in a ring, where each new one replaces the oldest. Readers take no lock: they
// read first, and then make sure that the block was not being replaced.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "losing/tablebase/file.h"

enum { BLOCK_WORDS = TABLE_BLOCK_BYTES / sizeof(uint64_t) };

// The number under which a block last entered the cache, or 0.
typedef _Atomic uint64_t Ticket;

typedef struct BlockCache {
    _Atomic uint64_t *words;
    uint64_t capacity; // in blocks, a power of two
    Ticket latest;
    pthread_mutex_t lock;
} BlockCache;

void cache_init(BlockCache *cache, int megabytes);

// Takes the memory, unless it has it. Any thread may call this, and one must before the first read.
bool cache_allocate(BlockCache *cache, Error *error);

void cache_free(BlockCache *cache);

void cache_store(BlockCache *cache, Ticket *ticket, const uint64_t words[BLOCK_WORDS]);

// Reads one word of a block. False if the block is not in the cache.
static inline bool cache_read(BlockCache *cache, Ticket *ticket, size_t index, uint64_t *word) {
    uint64_t number = atomic_load_explicit(ticket, memory_order_acquire);
    size_t start = (number & (cache->capacity - 1)) * BLOCK_WORDS;
    *word = atomic_load_explicit(&cache->words[start + index], memory_order_acquire);
    return atomic_load_explicit(&cache->latest, memory_order_relaxed) - number < cache->capacity;
}
