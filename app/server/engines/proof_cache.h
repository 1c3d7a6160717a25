// The proofs that the site knows: those built into the program, and the latest that were solved for
// visitors. Any thread may use it, but the first snapshot is slow, so the network loop must not.
#pragma once

#include "losing/proof/proof.h"

typedef struct ProofCache ProofCache;

enum { BUILT_IN_FILES = 2 };

// The proofs at one moment. They stay valid until released, even if the cache evicts them
// meanwhile. A zeroed snapshot is empty.
typedef struct ProofSnapshot {
    int count;
    const Proof *proofs[BUILT_IN_FILES + MAX_KEPT_PROOFS]; // the built-in ones, then newest first
    struct CachedProof *references[MAX_KEPT_PROOFS];
} ProofSnapshot;

ProofCache *proof_cache_new(void);

// Every snapshot must have been released.
void proof_cache_free(ProofCache *cache);

// Takes the built-in proofs and up to `latest` others. The first call unpacks and checks the
// former.
bool proof_cache_snapshot(ProofCache *cache, int latest, ProofSnapshot *snapshot, Error *error);

// Takes only the small built-in proofs. The large ones cost a second and over 100 MB, which a
// server that only plays should not pay.
bool proof_cache_snapshot_small(ProofCache *cache, ProofSnapshot *snapshot, Error *error);

void proof_snapshot_release(ProofSnapshot *snapshot);

// Takes ownership of the proof, and evicts the oldest ones to make room.
void proof_cache_add(ProofCache *cache, Proof *proof);
