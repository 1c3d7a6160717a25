// Proofs as files, whose format is in docs/solver.md. Whatever is read is also checked, with
// `tablebase`, which may be NULL, for leaves that need them.
#pragma once

#include <stdio.h>

#include "losing/proof/proof.h"
#include "losing/tablebase/tablebase.h"

// Errors name the path.
Proof *proof_load(const char *path, Tablebase *tablebase, Error *error);

// From the bytes of a file.
Proof *proof_load_bytes(const void *bytes, size_t size, Tablebase *tablebase, Error *error);

bool proof_write(FILE *file, const Proof *proof, Error *error);

// Fails if a proof of these claims would destroy something at the path: a file of another kind, or
// a proof of other positions, unless that is one small proof.
bool proof_check_replaceable(const char *path, const Claim *claims, int claim_count, Error *error);

// Replaces whatever file is there. A crash leaves the old file or the new one.
bool proof_save(const char *path, const Proof *proof, Error *error);
