#include "losing/tablebase/cache.h"

#include "base/pages.h"

void cache_init(BlockCache *cache, int megabytes) {
    uint64_t blocks = ((uint64_t)max_int(megabytes, 1) << 20) / TABLE_BLOCK_BYTES;
    cache->capacity = bb_of(bb_last(blocks));
    cache->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

bool cache_allocate(BlockCache *cache, Error *error) {
    // Where memory is short, a much smaller cache leaves some for the work itself.
    enum { SHRINKING = 16, LEAST_BYTES = 1 << 20 };
    pthread_mutex_lock(&cache->lock);
    for (uint64_t capacity = cache->capacity;
         !cache->words && capacity * TABLE_BLOCK_BYTES >= LEAST_BYTES; capacity /= SHRINKING) {
        cache->words = pages_new(capacity * TABLE_BLOCK_BYTES);
        cache->capacity = capacity;
        cache->latest = capacity; // so that ticket 0 has expired
    }
    bool has_memory = cache->words != NULL;
    pthread_mutex_unlock(&cache->lock);
    return has_memory || FAIL(error, "out of memory for the cache of the endgame tables");
}

void cache_free(BlockCache *cache) {
    pthread_mutex_destroy(&cache->lock);
    pages_free(cache->words, cache->capacity * TABLE_BLOCK_BYTES);
}

void cache_store(BlockCache *cache, Ticket *ticket, const uint64_t words[BLOCK_WORDS]) {
    pthread_mutex_lock(&cache->lock);
    uint64_t number = ++cache->latest;
    _Atomic uint64_t *place = cache->words + (number & (cache->capacity - 1)) * BLOCK_WORDS;
    // A reader that sees one of these words sees the new `latest` too.
    for (size_t i = 0; i < BLOCK_WORDS; i++) {
        atomic_store_explicit(&place[i], words[i], memory_order_release);
    }
    atomic_store_explicit(ticket, number, memory_order_release);
    pthread_mutex_unlock(&cache->lock);
}
