// The store of proofs: a folder that keeps checked proofs, and answers for any position in them
// without reading them whole. Any number of threads and programs may use it at once. Searches reach
// it through the oracle. See docs/proofs.md.
#pragma once

#include "losing/store/section_writer.h"

// The host's own proofs have no limit, and visitors' proofs never displace them.
typedef enum ProofOwner { OWNER_HOST, OWNER_VISITORS, OWNER_BUILT_IN } ProofOwner;

typedef struct StoreSettings {
    const char *folder;     // which the first addition makes; or NULL, and then none succeeds
    MappedFile built_in;    // a segment that is part of the program, or empty
    uint64_t visitor_bytes; // unless it is 0, new proofs are the visitors', within this limit
} StoreSettings;

typedef struct ProofStore ProofStore;

ProofStore *store_open(const StoreSettings *settings, Error *error);

// NULL is allowed. Every view must have been released.
void store_close(ProofStore *store);

// What the store held at one moment, whatever is added or removed afterwards.
typedef struct StoreView StoreView;

// Takes some tens of microseconds unless the store has changed. NULL is an error.
StoreView *store_view(ProofStore *store, Error *error);

// NULL is allowed.
void store_view_release(const StoreView *view);

// A quick test, which is false for most of the positions that store_find knows nothing of.
bool store_may_have(const StoreView *view, const LosingBoard *board);

// Whether some stored position has this losing_key.
bool store_has_key(const StoreView *view, uint64_t key);

// Which proofs count. A zeroed filter passes those that need no tables.
typedef struct StoreFilter {
    const EndingSet *endings; // whose tables are at hand, or NULL
    bool wants_exact_length;  // none whose length is only a lower bound
} StoreFilter;

// As proof_set_find, among the proofs that pass the filter.
bool store_find(const StoreView *view, const LosingBoard *board, Goal goal, int clock,
                StoreFilter filter, ProofHit *hit);

// Visits every claim, the host's first and the oldest first.
typedef void ClaimVisitor(void *context, const StoredClaim *claim, ProofOwner owner);
void store_list(const StoreView *view, ClaimVisitor *visit, void *context);

// Fails if the store has no such proof. A built-in one has no file, and its path is empty.
bool store_locate(const StoreView *view, ProofId id, ProofOwner *owner, StorePath *path,
                  Error *error);

// Fails, and names the file, if a part of the index is lost, or once a damaged one has been met.
// That part is never used.
bool store_check(const StoreView *view, Error *error);

// True only the first time for a view. Mending reads every file, so it is not tried again until the
// store has changed.
bool store_claim_mending(const StoreView *view);

// Whether the file of the proof in which store_find found this is whole.
bool store_has_sound_file(const StoreView *view, const ProofHit *hit);

// `is_new` is false if the store had this very proof. A subproof becomes a proof in its own right.
bool store_add(ProofStore *store, const Proof *proof, bool *is_new, Error *error);

// Adds a proof with its `solve`.
bool store_add_subproof(ProofStore *store, const Proof *proof, Error *error);

// Removes the subproofs of a solve that is done, and those that a later proof contains. For a
// `solve` of 0, the latter wait until they are worth writing the index again.
bool store_drop_subproofs(ProofStore *store, uint64_t solve, Error *error);

// Adds what a search has proved, unless the rules, the tables or the store say as much already.
bool store_keep(ProofStore *store, const Proof *proof, Error *error);

bool store_remove(ProofStore *store, ProofId id, Error *error);

// See section_mend.
bool store_mend(ProofStore *store, Tablebase *tablebase, DamageReporter *report, Error *error);
