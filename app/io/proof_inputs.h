// The tables, the proofs and the store that a command is given.
#pragma once

#include "io/proof_store.h"

// A zeroed one may be closed.
typedef struct ProofInputs {
    Tablebase *tablebase; // or NULL
    Proof **proofs;
    int count;
    ProofStore *store;       // or NULL
    const StoreView *stored; // likewise
} ProofInputs;

// `tables_flag` is a folder, "none", or NULL for the user's tables if there are any. `paths` ends
// with NULL, or is NULL. The caller closes the inputs, also after a failure.
bool proof_inputs_open(ProofInputs *inputs, const char *tables_flag, char *const *paths,
                       Error *error);

// Adds proofs whose positions are to be looked up.
bool proof_inputs_load(ProofInputs *inputs, char *const *paths, ProofMeans means, Error *error);

// As proof_inputs_open, with a small cache, as an engine promises to need little beyond its hash.
bool proof_inputs_open_for_engine(ProofInputs *inputs, const char *tables_flag, char *const *paths,
                                  Error *error);

// Opens the store of --store in place of the last one: see store_settings_of. If that fails, the
// built-in proofs are still at hand.
bool proof_inputs_view_store(ProofInputs *inputs, const char *flag, bool is_repeatable,
                             Error *error);

void proof_inputs_close_store(ProofInputs *inputs);

// Views the store, and mends damage that shows at once. The user's own store was not asked for,
// so a failure there is only a warning.
bool proof_inputs_open_store(ProofInputs *inputs, const char *flag, bool is_repeatable,
                             Error *error);

// Mends damage that has shown in the store meanwhile.
void proof_inputs_close(ProofInputs *inputs);

static inline Oracle proof_inputs_oracle(const ProofInputs *inputs) {
    Oracle oracle = oracle_of(inputs->tablebase,
                              (ProofSet){(const Proof *const *)inputs->proofs, inputs->count});
    oracle.stored = inputs->stored;
    return oracle;
}

// Whether a command may write a proof of these claims to the path, with or without --force.
bool proof_output_check(const char *path, bool is_forced, const ProofClaim *claims, int claim_count,
                        Error *error);
