// The blocks in which a file holds a proof, or one part of it. docs/solver.md has the format.
#pragma once

#include "base/sealed.h"
#include "losing/proof/proof.h"

extern const SealedKind PROOF_FILE;

// The first block. In version 1 it ends after `length`.
typedef struct ProofHead {
    uint32_t claim_count;
    uint32_t length;
    uint32_t loan_count;
    uint32_t earlier_count; // the parts that follow in the file
    uint64_t solve;         // see Proof
} ProofHead;

// What is written beside a RawProof. A zeroed one is that of an earlier part.
typedef struct ProofExtras {
    const Proof *checked; // gives the claims their depths
    uint32_t earlier_count;
    uint64_t solve;
    bool is_quick; // with little compression, which takes next to no time
} ProofExtras;

bool raw_proof_write(FILE *file, const RawProof *raw, ProofExtras extras, Error *error);

// The caller frees `raw`, also after a failure.
bool raw_proof_read_claims(FILE *file, RawProof *raw, ProofHead *head, Error *error);

// Reads what follows the claims.
bool raw_proof_read_rest(FILE *file, RawProof *raw, const ProofHead *head, Error *error);

bool raw_proof_expect_end(FILE *file, Error *error);

// Always fails.
bool raw_proof_refuse(Error *error);
