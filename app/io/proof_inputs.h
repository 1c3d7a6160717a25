// The tables and the proofs that a command is given.
#pragma once

#include "losing/oracle/oracle.h"

// A zeroed one may be closed.
typedef struct ProofInputs {
    Tablebase *tablebase; // or NULL
    Proof **proofs;
    int count;
} ProofInputs;

// `tables_flag` is a folder, "none", or NULL for the user's tables if there are any. `paths` ends
// with NULL, or is NULL. The caller closes the inputs, also after a failure.
bool proof_inputs_open(ProofInputs *inputs, const char *tables_flag, char *const *paths,
                       Error *error);

// The same with a small cache, as an engine promises to need little beyond its hash.
bool proof_inputs_open_for_engine(ProofInputs *inputs, const char *tables_flag, char *const *paths,
                                  Error *error);

void proof_inputs_close(ProofInputs *inputs);

static inline Oracle proof_inputs_oracle(const ProofInputs *inputs) {
    return oracle_of(inputs->tablebase,
                     (ProofSet){(const Proof *const *)inputs->proofs, inputs->count});
}

// Whether a command may write a proof of these claims to the path, with or without --force.
bool proof_output_check(const char *path, bool is_forced, const ProofClaim *claims, int claim_count,
                        Error *error);
