// The store of proofs as the commands and the site use it: which one --store means, and what they
// say of its faults.
#pragma once

#include "study/quick_solve.h"

#define STORE_FLAG(variable)                                                                       \
    TEXT_FLAG("store", variable, "The store of proofs, or none", "DIR|none")

// The settings for --store, which is a folder, "none", or NULL for the user's own. A search that
// must be repeatable gets only a folder that is named. The folder is the caller's to free.
StoreSettings store_settings_of(const char *flag, bool is_repeatable);

// Mends the store, and names each damaged file in a warning. A failure is a warning too.
void store_mend_aloud(ProofStore *store, Tablebase *tablebase);

// The same, once for a view that has met damage. Returns whether it did.
bool store_mend_if_damaged(ProofStore *store, const StoreView *view, Tablebase *tablebase);

// The stored answer for the end of a game, if there is one whose file is whole; see oracle_recall.
// Otherwise it mends what is damaged, and may replace the oracle's view with a newer one.
bool store_recall(ProofStore *store, Oracle *oracle, const History *history, OracleAnswer *answer,
                  Error *error);

// Keeps a proof, or NULL, in a ProofStore, and frees it. It warns only of the first failure.
void store_take_proof(void *store, Proof *proof);

// The store may be NULL.
static inline ProofSink store_sink(ProofStore *store) {
    return (ProofSink){store ? store_take_proof : NULL, store};
}
