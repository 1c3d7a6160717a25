// The proofs that the site knows: those built into the program, and the latest that visitors have
// had solved. Any thread may use it, but borrowing can take a while, so the network loop must not.
#pragma once

#include "losing/proof/proof.h"

typedef struct Archive Archive;

enum { BUILT_IN_FILES = 2 };

// Proofs that stay whole until they are given back, even if the archive drops them meanwhile.
typedef struct Loan {
    int count;
    const Proof *proofs[BUILT_IN_FILES + MAX_KEPT_PROOFS];
    struct Volume *volumes[MAX_KEPT_PROOFS];
} Loan;

Archive *archive_new(void);

// Every loan must have been given back.
void archive_free(Archive *archive);

// Lends the built-in proofs and up to `latest` others. The first loan checks the built-in ones.
bool archive_lend(Archive *archive, int latest, Loan *loan, Error *error);

// Lends only the small built-in proofs. The large ones take a second and over 100 MB, which a
// server that only plays should not pay.
bool archive_lend_small(Archive *archive, Loan *loan, Error *error);

void loan_give_back(Loan *loan);

static inline ProofSet loan_known(const Loan *loan) {
    return (ProofSet){loan->proofs, loan->count};
}

// Takes the proof over, and drops the oldest ones to make room.
void archive_add(Archive *archive, Proof *proof);
