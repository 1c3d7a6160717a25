// Proofs as files, in the format of docs/solver.md. Every proof that is read goes through the
// checker, with `tablebase`, which may be NULL. A proof in parts needs room for temporary files.
#pragma once

#include <stdio.h>

#include "losing/proof/checker.h"

// Errors name the path.
Proof *proof_load_within(const char *path, ProofMeans means, Error *error);

static inline Proof *proof_load(const char *path, Tablebase *tablebase, Error *error) {
    return proof_load_within(path, (ProofMeans){tablebase}, error);
}

// From the bytes of a file.
Proof *proof_load_bytes(const void *bytes, size_t size, ProofMeans means, Error *error);

bool proof_write(FILE *file, const Proof *proof, Error *error);

// Fails if a proof of these claims would destroy something at the path: a file of another kind, or
// a proof of other positions, unless that is one small proof.
bool proof_check_replaceable(const char *path, const ProofClaim *claims, int claim_count,
                             Error *error);

// Whether the file is a valid proof that wins the same position in fewer plies, and needs no tables
// unless `proof` does.
bool proof_file_is_shorter(const char *path, const Proof *proof, Tablebase *tablebase);

// Replaces whatever file is there. A crash leaves the old file or the new one.
bool proof_save(const char *path, const Proof *proof, Error *error);

// The same with little compression, which takes next to no time, and with the proof's `solve`.
bool proof_save_for_store(const char *path, const Proof *proof, Error *error);
