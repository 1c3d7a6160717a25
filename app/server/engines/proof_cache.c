#include "server/engines/proof_cache.h"

#include <glib.h>
#include <pthread.h>

#include "base/embed.h"
#include "losing/proof/file.h"

EMBED_FILE(small_proofs, SMALL_PROOFS);
EMBED_FILE(large_proofs, LARGE_PROOFS);

typedef struct BuiltInProofs {
    const char *start;
    const char *end;
    pthread_mutex_t lock;
    Proof *proof; // NULL until it is needed, which keeps the server's start quick and small
} BuiltInProofs;

// A reference-counted box.
typedef struct CachedProof {
    Proof *proof;
} CachedProof;

struct ProofCache {
    BuiltInProofs small;
    BuiltInProofs large;
    pthread_mutex_t lock;
    GQueue entries; // the latest first
    size_t positions;
};

static void entry_clear(void *entry) {
    proof_free(((CachedProof *)entry)->proof);
}

static void entry_release(void *entry) {
    g_atomic_rc_box_release_full(entry, entry_clear);
}

ProofCache *proof_cache_new(void) {
    ProofCache *cache = g_new0(ProofCache, 1);
    cache->small = (BuiltInProofs){small_proofs_start, small_proofs_end, PTHREAD_MUTEX_INITIALIZER};
    cache->large = (BuiltInProofs){large_proofs_start, large_proofs_end, PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void proof_cache_free(ProofCache *cache) {
    g_queue_clear_full(&cache->entries, entry_release);
    proof_free(cache->small.proof);
    proof_free(cache->large.proof);
    pthread_mutex_destroy(&cache->lock);
    g_free(cache);
}

static bool add_built_in(BuiltInProofs *file, ProofSnapshot *snapshot, Error *error) {
    pthread_mutex_lock(&file->lock);
    if (!file->proof) {
        file->proof = proof_load_bytes(file->start, (size_t)(file->end - file->start), NULL, error);
    }
    const Proof *proof = file->proof;
    pthread_mutex_unlock(&file->lock);
    snapshot->proofs[snapshot->count++] = proof;
    return proof || FAIL_AT(error, "the built-in proofs");
}

bool proof_cache_snapshot_small(ProofCache *cache, ProofSnapshot *snapshot, Error *error) {
    *snapshot = (ProofSnapshot){0};
    return add_built_in(&cache->small, snapshot, error);
}

bool proof_cache_snapshot(ProofCache *cache, int latest, ProofSnapshot *snapshot, Error *error) {
    if (!proof_cache_snapshot_small(cache, snapshot, error) ||
        !add_built_in(&cache->large, snapshot, error)) {
        return false;
    }
    pthread_mutex_lock(&cache->lock);
    GList *link = cache->entries.head;
    for (int i = 0; link && i < latest; i++, link = link->next) {
        snapshot->references[i] = g_atomic_rc_box_acquire(link->data);
        snapshot->proofs[snapshot->count++] = snapshot->references[i]->proof;
    }
    pthread_mutex_unlock(&cache->lock);
    return true;
}

void proof_snapshot_release(ProofSnapshot *snapshot) {
    for (int i = 0; i < snapshot->count - BUILT_IN_FILES; i++) {
        entry_release(snapshot->references[i]);
    }
}

void proof_cache_add(ProofCache *cache, Proof *proof) {
    CachedProof *entry = g_atomic_rc_box_new(CachedProof);
    entry->proof = proof;
    pthread_mutex_lock(&cache->lock);
    GQueue *entries = &cache->entries;
    cache->positions += proof->index.count;
    while (entries->length == MAX_KEPT_PROOFS ||
           (entries->length > 0 && cache->positions > MAX_KEPT_POSITIONS)) {
        CachedProof *oldest = g_queue_pop_tail(entries);
        cache->positions -= oldest->proof->index.count;
        entry_release(oldest);
    }
    g_queue_push_head(entries, entry);
    pthread_mutex_unlock(&cache->lock);
}
