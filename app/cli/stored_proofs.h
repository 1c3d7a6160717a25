// The actions of `proof` that manage the store. Those with several operands report each bad one at
// once and go on, and are then false with no message left in `error`.
#pragma once

#include "cli/flags.h"
#include "io/proof_inputs.h"

static inline ProofMeans proof_means_of(const Flags *flags, const ProofInputs *inputs) {
    return (ProofMeans){inputs->tablebase, flags_threads_or_cores(flags),
                        flags_hash_mb(flags, USUAL_PROOF_MEMORY_MB)};
}

bool stored_proofs_add(const Flags *flags, const ProofInputs *inputs, char **paths, Error *error);

// It checks and mends the whole store first.
bool stored_proofs_list(const Flags *flags, const ProofInputs *inputs, bool lists_built_in,
                        Error *error);

bool stored_proofs_save(const Flags *flags, const ProofInputs *inputs, const char *id,
                        const char *path, bool is_forced, Error *error);

bool stored_proofs_remove(const Flags *flags, const ProofInputs *inputs, char **ids, Error *error);
